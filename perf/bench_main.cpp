// kilnfft-bench: times kilnFFT beside cuFFT, VkFFT and a copy.
#include <fmt/format.h>

#include <cstdio>
#include <filesystem>
#include <fstream>

#include "perf/gpu.hpp"
#include "perf/report.hpp"
#include "tests/workloads/command_line.hpp"

namespace {

namespace options = boost::program_options;

// Opened at the first result, so that a run that measures nothing destroys nothing.
class CsvFile {
 public:
  CsvFile(std::string path, const std::vector<std::string>& inputs) : path_(std::move(path)) {
    if (path_.empty()) return;
    std::string first_line;
    if (std::filesystem::is_regular_file(path_)) std::getline(std::ifstream(path_), first_line);
    const bool is_input = std::ranges::any_of(inputs, [&](const std::string& input) {
      return std::filesystem::exists(path_) && std::filesystem::equivalent(input, path_);
    });
    if (is_input) throw std::invalid_argument(fmt::format("--csv {} is also an input", path_));
    if (!first_line.empty() && first_line.find("kilnfft_us") == std::string::npos) {
      throw std::invalid_argument(
          fmt::format("--csv {} would overwrite a file that holds no earlier results", path_));
    }
  }

  void write(const perf::Result& result) {
    if (path_.empty()) return;
    if (!file_.is_open()) {
      file_.open(path_);
      file_ << perf::csv_header() << '\n';
    }
    if (!(file_ << perf::csv_row(result) << '\n' << std::flush)) {
      throw std::invalid_argument(fmt::format("cannot write {}", path_));
    }
  }

 private:
  std::string path_;
  std::ofstream file_;
};

int measure_all(const std::vector<workloads::Workload>& all, const perf::Method& method,
                CsvFile& csv) {
  fmt::print("{}, microseconds\n{:9} {}\n", perf::gpu_name(), "", perf::table_header());
  std::vector<perf::Result> results;
  bool has_fault = false;
  int number = 0;
  for (const workloads::Workload& workload : all) {
    fmt::print("{:<9} ", fmt::format("{}/{}", ++number, all.size()));
    std::fflush(stdout);
    try {
      results.push_back({workload.group, workload.problem, perf::measure(workload, method)});
    } catch (const std::exception& error) {
      fmt::print("{}: FAILED: {}\n", to_string(workload.problem), error.what());
      has_fault = true;
      continue;
    }
    fmt::print("{}\n", perf::table_row(results.back()));
    csv.write(results.back());
    has_fault = has_fault || perf::disagrees(results.back());
  }
  fmt::print("\n{}", perf::summary(results));
  return has_fault || results.empty() ? 1 : 0;
}

int run(int argc, char** argv) {
  std::string csv_path;
  perf::Method method;
  options::options_description own("Usage: kilnfft-bench [OPTION]... FILE|PROBLEM...");
  auto add = own.add_options();
  add("csv", options::value(&csv_path)->value_name("OUT"), "write the results here as well");
  add("repeats", options::value(&method.repeats)->default_value(method.repeats)->value_name("N"),
      "of each timing; a single transform gets 200");
  add("no-vkfft", "leave out VkFFT, which is slow to plan");
  const auto line = workloads::read_command_line(argc, argv, own, std::int64_t{512} << 20);
  if (!line) return 0;
  if (method.repeats < 1 || method.repeats > 100'000) {
    throw std::invalid_argument("--repeats must be 1 to 100000");
  }
  method.times_vkfft = !line->options.contains("no-vkfft");
  CsvFile csv(csv_path, line->files);
  return measure_all(line->workloads, method, csv);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kilnfft-bench: %s\n", error.what());
    return 2;
  }
}
