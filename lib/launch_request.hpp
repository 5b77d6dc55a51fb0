// A recipe's launches, as far as costing them and choosing their kernels needs to know them.
#pragma once

#include <cstdint>
#include <vector>

#include "lib/model/cost.hpp"
#include "lib/pass.hpp"

namespace kilnfft::detail {

struct PassRequest {
  Leaf leaf;
  Traffic traffic;
  std::int64_t input_stride = 1;  // along the transform
  std::int64_t output_stride = 1;
  bool is_packed = false;  // one transform follows another, with no gap
};

struct LaunchRequest {
  SmallList<PassRequest, 2> passes;
  Occasion occasion;
};

// Of a pass on its own, which finds nothing in L2.
PassRequest request_for(const Pass& pass, const DeviceDescription& device);

// The recipe's leaves may be sketches.
std::vector<LaunchRequest> requests_for(const Task& task, const Recipe& recipe,
                                        const DeviceDescription& device);

// Its leaves may not.
double predict(const LaunchRequest& launch, const CostModel& model);

// What no recipe beats that takes so many passes, over so many times the task's data.
double least_microseconds(const Task& task, int passes, double padding, const CostModel& model);

}  // namespace kilnfft::detail
