// A recipe's launches, as far as costing them and choosing their kernels needs to know them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lib/model/cost/cost_model.hpp"
#include "lib/passes/pass.hpp"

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

struct Prediction {
  double microseconds = 0;  // the footprint's included
  Footprint footprint;
};

// For these, the leaves may not be sketches.
Prediction predict(const LaunchRequest& launch, const CostModel& model);
double predict(std::span<const LaunchRequest> launches, const CostModel& model);

// From its passes' demands: one, or two if they are fused.
Prediction predict(const Leaf& leaf, const Demand& first, const Demand* second,
                   const Occasion& occasion, const CostModel& model);

// Of a recipe, as far as its least time depends on it.
struct Passes {
  int count = 1;
  bool are_fused = false;
  double padding = 1;  // by which they lengthen the data
};

double least_microseconds(const Task& task, Passes passes, const CostModel& model);

}  // namespace kilnfft::detail
