// libFuzzer's entry to the parser that KILNFFT_PARSER names. Any text must be refused with the
// parser's own exception, or else read into something that prints and reads back as itself.
#include <cstdint>
#include <cstdlib>
#include <map>
#include <sstream>

#include "kilnfft/error.hpp"
#include "lib/model/cost/cost_table.hpp"
#include "lib/problem/validate.hpp"
#include "perf/workloads/workload.hpp"

namespace {

using namespace kilnfft;

template <class Value, class Parse>
void check_reads_back(const Value& value, Parse parse) noexcept {
  const std::string text = to_string(value);
  if (to_string(parse(text)) != text) std::abort();
}

void check_problem(const Problem& problem) {
  try {
    detail::validate(problem);
    check_reads_back(problem, parse_problem);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_problem) throw;
  }
}

void fuzz_problem(const std::string& text) {
  try {
    check_problem(parse_problem(text));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_problem) throw;
  }
}

void fuzz_workloads(const std::string& text) {
  std::istringstream stream(text);
  try {
    for (const workloads::Workload& each : workloads::read_table(stream))
      check_problem(each.problem);
  } catch (const std::invalid_argument& error) {
    if (*error.what() == '\0') throw;
  }
}

void fuzz_costs(const std::string& text) {
  try {
    check_reads_back(detail::parse_cost_table(text), detail::parse_cost_table);
  } catch (const std::invalid_argument& error) {
    if (*error.what() == '\0') throw;
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto fuzz = std::map<std::string, void (*)(const std::string&)>{
      {"problem", fuzz_problem},
      {"workloads", fuzz_workloads},
      {"costs", fuzz_costs}}.at(std::getenv("KILNFFT_PARSER"));  // NOLINT(concurrency-mt-unsafe)
  fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
