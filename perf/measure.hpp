// Times one workload in every library, side by side.
#pragma once

#include <cstddef>
#include <optional>

#include "perf/workloads/workload.hpp"

namespace perf {

struct Timing {
  double microseconds = 0;
  double planning_milliseconds = 0;
  double difference = 0;  // from kilnFFT's result, relative L2
};

struct Measurement {
  Timing kilnfft;
  std::optional<Timing> cufft;
  std::optional<Timing> vkfft;
  double copy_microseconds = 0;
  std::size_t workspace_bytes = 0;
  double predicted_microseconds = 0;
  double choosing_milliseconds = 0;
  // If candidates are timed: the chosen plan's time over the fastest one's, and the largest
  // difference of their results.
  std::optional<double> behind_fastest;
  double candidates_difference = 0;
};

struct Method {
  bool is_warm = false;
  int repeats = 9;
  int short_repeats = 200;  // of a batch of one, or of any run that is too short to time well
  double short_microseconds = 100;
  bool times_vkfft = true;
  int candidates = 1;
};

Measurement measure(const workloads::Workload& workload, const Method& method);

}  // namespace perf
