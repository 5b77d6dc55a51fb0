#include "perf/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cmath>

namespace perf {
namespace {

using Peer = std::optional<Timing> Measurement::*;

std::string cell(const std::optional<Timing>& timing, double Timing::* field, const char* format) {
  return timing ? fmt::format(fmt::runtime(format), *timing.*field) : "";
}

std::string beside(const Measurement& measurement, Peer peer) {
  const std::optional<Timing>& timing = measurement.*peer;
  if (!timing) return fmt::format("{:>9} {:>6}", "-", "-");
  return fmt::format("{:9.1f} {:5.2f}x", timing->microseconds,
                     timing->microseconds / measurement.kilnfft.microseconds);
}

// So that neither a CSV reader nor a spreadsheet takes it for anything else.
std::string as_csv_text(std::string text) {
  if (text.find_first_of("=+-@") == 0) text.insert(0, "'");
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

std::string speed_up(const std::vector<Result>& results, const std::string& group, Peer peer,
                     const char* peer_name) {
  std::vector<double> ratios;
  for (const Result& result : results) {
    const std::optional<Timing>& timing = result.measurement.*peer;
    if (result.group == group && timing) {
      ratios.push_back(timing->microseconds / result.measurement.kilnfft.microseconds);
    }
  }
  if (ratios.empty()) return "";
  double log_sum = 0;
  for (const double ratio : ratios) log_sum += std::log(ratio);
  return fmt::format("{}: geometric mean {:.3f}x {} over {} rows, lowest {:.3f}x\n", group,
                     std::exp(log_sum / static_cast<double>(ratios.size())), peer_name,
                     ratios.size(), std::ranges::min(ratios));
}

}  // namespace

bool disagrees(const Result& result) {
  const bool is_f32 = result.problem.precision == kilnfft::Precision::f32;
  // In the order of Precision. cuFFT computes in 16 bits what it stores so.
  constexpr double cufft_limits[] = {2e-6, 5e-15, 5e-3, 4e-2};
  const auto exceeds = [](const std::optional<Timing>& peer, double limit) {
    return peer && !(peer->difference <= limit);
  };
  // VkFFT's computed twiddles are approximate.
  return exceeds(result.measurement.cufft,
                 cufft_limits[static_cast<int>(result.problem.precision)]) ||
         exceeds(result.measurement.vkfft, is_f32 ? 2e-5 : 1e-12);
}

std::string table_header() {
  return fmt::format("{:<44} {:>9} {:>6} {:>9} {:>6} {:>9} {:>6} {:>8} {:>8}", "problem", "kilnFFT",
                     "/copy", "cuFFT", "gain", "VkFFT", "gain", "plan ms", "differs");
}

std::string table_row(const Result& result) {
  const Measurement& times = result.measurement;
  return fmt::format(
      "{:<44} {:9.1f} {:6.2f} {} {} {:8.2f} {:>8}{}", to_string(result.problem),
      times.kilnfft.microseconds, times.kilnfft.microseconds / times.copy_microseconds,
      beside(times, &Measurement::cufft), beside(times, &Measurement::vkfft),
      times.kilnfft.planning_milliseconds, cell(times.cufft, &Timing::difference, "{:.1e}"),
      disagrees(result) ? "  RESULTS DISAGREE" : "");
}

std::string csv_header() {
  return "group,kind,precision,dims,batch,kilnfft_us,cufft_us,vkfft_us,copy_us,kilnfft_plan_ms,"
         "cufft_plan_ms,vkfft_plan_ms,cufft_difference,vkfft_difference,workspace_bytes,problem";
}

std::string csv_row(const Result& result) {
  const auto& [group, problem, times] = result;
  std::vector<std::int64_t> lengths;
  lengths.reserve(problem.axes.size());
  for (const kilnfft::Dimension& axis : problem.axes) lengths.push_back(axis.length);
  std::int64_t batch = 1;
  for (const kilnfft::Dimension& loop : problem.loops) batch *= loop.length;
  std::vector<std::string> words;
  boost::split(words, to_string(problem), boost::is_space());
  const auto peers = [&times = times](double Timing::* field, const char* format) {
    return cell(times.cufft, field, format) + "," + cell(times.vkfft, field, format);
  };
  return fmt::format(
      "{},{},{},{},{},{:.2f},{},{:.2f},{:.3f},{},{},{},{}", as_csv_text(group), words.at(0),
      words.at(1), fmt::join(lengths, "x"), batch, times.kilnfft.microseconds,
      peers(&Timing::microseconds, "{:.2f}"), times.copy_microseconds,
      times.kilnfft.planning_milliseconds, peers(&Timing::planning_milliseconds, "{:.3f}"),
      peers(&Timing::difference, "{:.1e}"), times.workspace_bytes, to_string(problem));
}

std::string summary(const std::vector<Result>& results) {
  if (results.empty()) return "";
  std::vector<std::string> groups;
  std::vector<double> planning;
  std::string text;
  for (const Result& result : results) {
    planning.push_back(result.measurement.kilnfft.planning_milliseconds);
    if (std::ranges::count(groups, result.group) > 0) continue;
    groups.push_back(result.group);
    text += speed_up(results, result.group, &Measurement::cufft, "cuFFT");
    text += speed_up(results, result.group, &Measurement::vkfft, "VkFFT");
  }
  std::ranges::sort(planning);
  return text + fmt::format("planning: median {:.2f} ms, longest {:.2f} ms\n",
                            planning[planning.size() / 2], planning.back());
}

}  // namespace perf
