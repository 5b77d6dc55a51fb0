// The passes that transform one axis, for all of a task's batch at once.
#pragma once

#include "lib/passes/pass.hpp"

namespace kilnfft::detail {

Slice lower_factors(const Task& task, const Recipe& recipe);
Slice lower_long_bluestein(const Task& task, const Recipe& recipe);
Slice lower_exchange(const Task& task, const Recipe& recipe);

}  // namespace kilnfft::detail
