// Chooses how to transform one axis: the cheapest recipe by the cost model.
#pragma once

#include "lib/leaf_chooser.hpp"
#include "lib/planner.hpp"
#include "lib/task.hpp"

namespace kilnfft::detail {

// Its time is `never` if no kernels can do the task.
Recipe choose_axis(const Task& task, LeafChooser& chooser, Purpose purpose);

}  // namespace kilnfft::detail
