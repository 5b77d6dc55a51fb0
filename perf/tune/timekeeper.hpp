// Times trials on the current GPU, and keeps each timing as soon as it has it.
#pragma once

#include <optional>
#include <vector>

#include "perf/track.hpp"
#include "perf/tune/timings_file.hpp"

namespace perf {

class Timekeeper {
 public:
  Timekeeper(std::vector<TimedPlan>& timings, std::optional<TimingsWriter> file)
      : timings_(timings), file_(std::move(file)) {}

  // The trial comes with a predicted time.
  void time(TimedPlan trial);

 private:
  Track track_;
  std::vector<TimedPlan>& timings_;
  std::optional<TimingsWriter> file_;
};

}  // namespace perf
