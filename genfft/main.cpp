// genfft: writes kilnFFT's kernels.
#include <fmt/format.h>

#include <boost/program_options.hpp>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "genfft/catalogue.hpp"
#include "genfft/print_codelet.hpp"
#include "genfft/print_sources.hpp"

namespace {

namespace options = boost::program_options;
using std::filesystem::path;

std::string read_text(const path& file) {
  const std::ifstream stream(file);
  if (!stream) throw std::invalid_argument(fmt::format("cannot read {}", file.string()));
  std::ostringstream text;
  text << stream.rdbuf();
  return text.str();
}

// An unchanged file keeps its date, and so is not compiled again.
void update(const path& file, const std::string& text) {
  if (exists(file) && read_text(file) == text) return;
  if (!(std::ofstream(file) << text << std::flush)) {
    throw std::invalid_argument(fmt::format("cannot write {}", file.string()));
  }
}

void print_report() {
  fmt::print("radix,instructions\n");
  for (int radix = genfft::min_radix; radix <= genfft::max_radix; ++radix) {
    fmt::print("{},{}\n", radix, genfft::codelet_for({radix}).instructions());
  }
}

void generate(const options::variables_map& given) {
  std::vector<genfft::CatalogueFile> catalogue;
  for (const std::string& name : given["catalogue"].as<std::vector<std::string>>()) {
    catalogue.push_back({name, read_text(name)});
  }
  const auto kernels = genfft::enumerate_kernels(catalogue, given["candidates"].as<std::size_t>());
  if (!given.contains("output")) {
    for (const auto& kernel : kernels) fmt::print("{}\n", kernel.name());
    return;
  }
  const path folder = given["output"].as<std::string>();
  const auto files = genfft::print_sources(kernels, given["shards"].as<int>());
  create_directories(folder);
  for (const auto& [name, text] : files) update(folder / name, text);
}

int run(int argc, char** argv) {
  options::options_description known("Usage: genfft OPTION...");
  auto add = known.add_options();
  add("report", "print each radix's instruction count, as CSV");
  add("codelet", options::value<std::vector<int>>()->multitoken()->value_name("RADIX..."),
      "print these radices' codelets");
  add("catalogue", options::value<std::vector<std::string>>()->multitoken()->value_name("FILE..."),
      "list the kernels that this catalogue calls for");
  add("output", options::value<std::string>()->value_name("FOLDER"), "write them here instead");
  add("shards", options::value<int>()->default_value(64)->value_name("N"), "in this many files");
  add("candidates", options::value<std::size_t>()->default_value(1)->value_name("N"),
      "kernels for each length, to time against each other");
  add("help", "print this");
  options::variables_map given;
  options::store(options::command_line_parser(argc, argv).options(known).positional({}).run(), given);

  if (given.contains("report")) {
    print_report();
  } else if (given.contains("codelet")) {
    for (const int radix : given["codelet"].as<std::vector<int>>()) {
      fmt::print("{}", genfft::print_codelet(genfft::codelet_for({radix})));
    }
  } else if (given.contains("catalogue")) {
    generate(given);
  } else {
    std::cout << known;
    return given.contains("help") ? 0 : 2;
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "genfft: " << error.what() << '\n';
    return 2;
  }
}
