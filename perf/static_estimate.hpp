// Plans as a GPU gets them that no cost table covers.
#pragma once

#include "lib/gpu/cost_models.hpp"
#include "lib/gpu/device.hpp"

namespace perf {

// For later plans on the current GPU.
inline void plan_by_static_estimate() {
  using namespace kilnfft::detail;
  const DeviceDescription& device = current_device().description();
  substitute_cost_model(device, std::make_shared<CostModel>(cost_model_of({device})));
}

}  // namespace perf
