#include "lib/model/cost/cost_table.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <fstream>
#include <set>
#include <span>
#include <stdexcept>
#include <utility>

#include "lib/model/kernel/kernel_spec.hpp"

namespace kilnfft::detail {
namespace {

constexpr std::string_view signature = "kilnfft-costs";
constexpr int format_version = 1;
constexpr std::size_t most_bytes = 16 << 20;

constexpr auto is_blank = [](char c) { return c == ' ' || c == '\t'; };

// Calls visit(key, value, least, greatest) for each number that has a line of its own.
template <class Table, class Visit>
void for_each_number(Table& table, Visit visit) {
  auto& card = table.card;
  visit("compute_capability", card.compute_capability, 10, 1000);
  visit("multiprocessors", card.multiprocessors, 1, 1 << 16);
  visit("threads_per_multiprocessor", card.threads_per_multiprocessor, 1024, 1 << 16);
  visit("blocks_per_multiprocessor", card.blocks_per_multiprocessor, 1, 1024);
  visit("shared_bytes_per_multiprocessor", card.shared_bytes_per_multiprocessor, 1024, 1 << 24);
  visit("shared_bytes_per_block", card.shared_bytes_per_block, 1024, 1 << 24);
  visit("l2_bytes", card.l2_bytes, 1 << 16, 1e12);
  visit("clock_hertz", card.clock_hertz, 1e6, 1e12);
  visit("peak_dram_bytes_per_second", card.dram_bytes_per_second, 0, 1e16);
  visit("fp32_to_fp64_ratio", card.fp32_to_fp64_ratio, 1, 1024);
  auto& ceilings = table.ceilings;
  visit("dram_bytes_per_second", ceilings.dram_bytes_per_second, 1e6, 1e16);
  visit("l2_bytes_per_second", ceilings.l2_bytes_per_second, 1e6, 1e16);
  visit("launch_microseconds", ceilings.launch_microseconds, least_price, greatest_price);
  visit("next_launch_microseconds", ceilings.next_launch_microseconds, least_price, greatest_price);
  for (const auto& [name, member] : price_names) {
    visit(name, table.prices.*member, least_price, greatest_price);
  }
}

template <class Number>
std::string text_of(Number value) {
  if constexpr (std::is_integral_v<Number>) {
    return std::to_string(value);
  } else {
    std::array<char, 32> text{};
    return {text.data(),
            std::to_chars(text.begin(), text.end(), value, std::chars_format::general, 4).ptr};
  }
}

std::string line_of(std::span<const double> factors) {
  std::string text;
  for (const double factor : factors) text += " " + text_of(factor);
  return text + "\n";
}

[[noreturn]] void refuse(const std::string& cause) { throw std::invalid_argument(cause); }

std::string quoted(std::string_view word) {
  std::string text(word.substr(0, 60));
  std::ranges::replace_if(text, [](unsigned char c) { return std::isprint(c) == 0; }, '?');
  return "'" + text + "'";
}

class Line {
 public:
  explicit Line(std::string_view text) : rest_(text.substr(0, text.find('#'))) {}

  // Empty if there are no more.
  std::string_view word() {
    const auto* const first = std::ranges::find_if_not(rest_, is_blank);
    const auto* const last = std::find_if(first, rest_.end(), is_blank);
    rest_ = {last, rest_.end()};
    return {first, last};
  }

  std::string lower_case_word() {
    std::string found(word());
    for (char& c : found) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return found;
  }

  std::string_view rest() {
    std::string_view all = word();
    for (auto more = word(); !more.empty(); more = word()) all = {all.begin(), more.end()};
    return all;
  }

  template <class Number>
  Number number(double least, double greatest) {
    const std::string_view text = word();
    if (text.empty()) refuse("a number is missing");
    Number value = 0;
    const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool is_within = value >= least && value <= greatest;
    if (status != std::errc{} || end != text.data() + text.size() || !is_within) {
      refuse(quoted(text) + " is not a number from " + text_of(static_cast<Number>(least)) +
             " to " + text_of(static_cast<Number>(greatest)));
    }
    return value;
  }

  double factor() { return number<double>(least_price, greatest_price); }

 private:
  std::string_view rest_;
};

class Reader {
 public:
  void read(Line line) {
    const std::string key = line.lower_case_word();
    if (key.empty()) return;
    if (seen_.empty() != (key == signature)) {
      refuse("a cost table has one line '" + std::string(signature) + " 1', at its start");
    }
    if (has_ended_) refuse("there is more after the line 'end'");
    if (key == "kernel") {
      read_kernel(line);
    } else if (key == "radix") {
      read_radix(line);
    } else {
      read_setting(key, line);
    }
    if (const std::string_view more = line.word(); !more.empty())
      refuse(quoted(more) + " is left over");
  }

  CostTable table() && {
    if (seen_.empty()) refuse("the file is empty");
    if (!has_ended_) refuse("the table is cut short: its last line must be 'end'");
    if (table_.card.name.empty()) refuse("the table names no card");
    // A price that the table lacks keeps its default, so that it outlives the adding of one.
    for_each_number(table_, [&](std::string_view key, auto /*value*/, double, double) {
      if (!seen_.contains(key) && std::ranges::count(price_names, key, &PriceName::name) == 0)
        refuse("the table has no line for " + std::string(key));
    });
    return std::move(table_);
  }

 private:
  void read_setting(const std::string& key, Line& line) {
    if (!seen_.insert(key).second) refuse(quoted(key) + " is given twice");
    if (key == signature) {
      if (const int version = line.number<int>(1, INT32_MAX); version != format_version) {
        refuse("the table is of format " + text_of(version) + ", which needs a newer kilnFFT");
      }
    } else if (key == "card") {
      table_.card.name = line.rest();
    } else if (key == "end") {
      has_ended_ = true;
    } else {
      bool is_known = false;
      for_each_number(table_, [&]<class Number>(std::string_view name, Number& value, double least,
                                                double greatest) {
        if (name == key) value = line.number<Number>(least, greatest);
        is_known = is_known || name == key;
      });
      if (!is_known) refuse(quoted(key) + " is not a key of a cost table");
    }
  }

  void read_kernel(Line& line) {
    const std::string name = line.lower_case_word();
    const auto [entry, is_new] = table_.kernels.emplace(
        name, KernelFactors{line.factor(), line.factor(), line.factor(), line.factor()});
    if (!is_new) refuse("the kernel " + quoted(name) + " is given twice");
    kernel_ = &entry->second;
  }

  void read_radix(Line& line) {
    if (kernel_ == nullptr) refuse("a radix must follow its kernel");
    const int radix = line.number<int>(2, max_radix);
    if (radix < std::ssize(kernel_->stages)) refuse("a kernel's radices must increase");
    kernel_->add_radix(radix, {line.factor(), line.factor(), line.factor()});
  }

  CostTable table_;
  std::set<std::string, std::less<>> seen_;
  KernelFactors* kernel_ = nullptr;
  bool has_ended_ = false;
};

}  // namespace

// In the proportions that an H200 has.
Ceilings Ceilings::estimated_for(const DeviceDescription& device) {
  const double cycles_per_second = device.clock_hertz * device.multiprocessors;
  // A GPU that shares the host's memory reports no bus, and gets about half of an H200's share.
  const double peak =
      device.dram_bytes_per_second > 0 ? device.dram_bytes_per_second : 9 * cycles_per_second;
  return {.dram_bytes_per_second = 0.885 * peak,
          .l2_bytes_per_second = 26 * device.clock_hertz * device.multiprocessors,
          .launch_microseconds = 3,
          .next_launch_microseconds = 1.5};
}

std::string to_string(const CostTable& table) {
  const std::map<std::string_view, const char*> headings{
      {"dram_bytes_per_second", "\n# Its ceilings\n"},
      {price_names.front().name, "\n# The model's prices, fitted to its timings\n"}};
  std::string text = std::string(signature) + " " + text_of(format_version) +
                     "\n\n# The card\ncard " + table.card.name + "\n";
  for_each_number(table, [&](std::string_view key, auto value, double, double) {
    if (headings.contains(key)) text += headings.at(key);
    text += std::string(key) + " " + text_of(value) + "\n";
  });
  text +=
      "\n# Multiples of the static estimate: a kernel's work, latency, memory and start; and the\n"
      "# instructions of an interpreter's radix in a first, an inner and a last stage\n";
  for (const auto& [name, kernel] : table.kernels) {
    text += "kernel " + name +
            line_of(std::array{kernel.work, kernel.latency, kernel.memory, kernel.start});
    for (std::size_t radix = 0; radix < kernel.stages.size(); ++radix) {
      if (kernel.stages[radix] == StageFactors{1, 1, 1}) continue;
      text += "  radix " + text_of(radix) + line_of(kernel.stages[radix]);
    }
  }
  return text + "end\n";
}

CostTable parse_cost_table(std::string_view text) {
  if (text.size() > most_bytes) refuse("a cost table may take at most 16 MiB");
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    refuse("the file is in UTF-16; save it as UTF-8");
  }
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  Reader reader;
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t length =
        std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; }) - text.begin();
    try {
      reader.read(Line(text.substr(0, length)));
    } catch (const std::invalid_argument& error) {
      refuse("line " + text_of(number) + ": " + error.what());
    }
    text.remove_prefix(length);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  }
  return std::move(reader).table();
}

CostTable read_cost_table(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(most_bytes + 1, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (!file.is_open() || file.bad()) refuse("cannot read the cost table " + path);
  try {
    return parse_cost_table(text);
  } catch (const std::invalid_argument& error) {
    refuse(path + ": " + error.what());
  }
}

}  // namespace kilnfft::detail
