// From recipes to launches. Still no GPU.
#pragma once

#include "lib/model/kernel/device_description.hpp"
#include "lib/passes/chain.hpp"
#include "lib/passes/sequence.hpp"

namespace kilnfft::detail {

Sequence<Launch> lower(const CheckedProblem& problem, const Strategy& strategy,
                       const DeviceDescription& device);

struct TypicalSlice {
  Slice slice;
  double times = 1;  // how many such make up the task
};

// The first slice, with no pace set, which is all that costing needs. Its leaves may be sketches.
TypicalSlice typical_slice(const Task& task, const Recipe& recipe, const DeviceDescription& device);

}  // namespace kilnfft::detail
