// A model's numbers as a table, with a line for each of the build's kernels.
#pragma once

#include "lib/gpu/registry.hpp"
#include "lib/model/cost/cost_model.hpp"

namespace perf {

inline kilnfft::detail::CostTable table_of(const kilnfft::detail::CostModel& model) {
  kilnfft::detail::CostTable table{model.device, model.ceilings, model.prices};
  for (const auto& kernel : kernels_for(model.device).all)
    table.kernels[kernel.name()] = model.factors_of(kernel);
  return table;
}

}  // namespace perf
