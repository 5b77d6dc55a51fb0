// The file in which kilnfft-tune keeps its timings. docs/tuning.md has the format.
#pragma once

#include <fstream>
#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "perf/tune/timed_plan.hpp"

namespace perf {

struct Timings {
  std::optional<kilnfft::detail::CostTable> hardware;  // only its card and its ceilings count
  std::vector<TimedPlan> plans;
  int dropped = 0;  // since this build cannot run them

  // These add to what there is, and keep the first ceilings. They throw std::invalid_argument,
  // naming the line, if the text is damaged or is of another card.
  void read(std::istream& text);
  void read(const std::string& path);
};

// Adds to the end of a file that Timings has read, or starts one. Throws if it cannot.
class TimingsWriter {
 public:
  TimingsWriter(std::string path, const kilnfft::detail::CostTable& hardware);

  void write(const TimedPlan& plan);

 private:
  void write(const std::string& text);

  std::string path_;
  std::ofstream file_;
};

}  // namespace perf
