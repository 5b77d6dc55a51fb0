// Two or three neighbouring axes in one launch, so that they cross DRAM once: as a box in one
// block, or as two passes through L2, of which one may be a box.
#pragma once

#include "lib/passes/pass.hpp"
#include "lib/search/recipe_search.hpp"

namespace kilnfft::detail {

// Probes whichever of the two suit the task's lengths and strides.
void sketch_joint_axes(RecipeSearch& search);

// For all of the task's batch at once.
Slice lower_joint_axes(const Task& task, const Recipe& recipe);

}  // namespace kilnfft::detail
