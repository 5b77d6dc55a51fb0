// From recipes to passes.
#pragma once

#include <vector>

#include "lib/model/kernel/device_description.hpp"
#include "lib/passes/pass.hpp"

namespace kilnfft::detail {

std::vector<Slice> lower(Task task, const Recipe& recipe, const DeviceDescription& device);

struct TypicalSlice {
  Slice slice;
  double times = 1;  // how many such make up the task
};

// The first slice, with no pace set, which is all that costing needs. Its leaves may be sketches.
TypicalSlice typical_slice(const Task& task, const Recipe& recipe, const DeviceDescription& device);

}  // namespace kilnfft::detail
