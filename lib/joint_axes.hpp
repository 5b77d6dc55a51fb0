// Two or three neighbouring axes in one launch, so that they cross DRAM once: as a box in one
// block, or as two passes through L2, of which one may be a box.
#pragma once

#include "lib/leaf_chooser.hpp"
#include "lib/pass.hpp"

namespace kilnfft::detail {

// Its time is `never` if no kernel suits the task's lengths and strides.
Recipe choose_joint_axes(const Task& task, LeafChooser& chooser);

// For all of the task's batch at once.
Slice lower_joint_axes(const Task& task, const Recipe& recipe, const DeviceDescription& device);

}  // namespace kilnfft::detail
