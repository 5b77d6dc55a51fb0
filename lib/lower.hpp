// From recipes to passes.
#pragma once

#include <vector>

#include "lib/model/device_description.hpp"
#include "lib/pass.hpp"

namespace kilnfft::detail {

// Scratch stays within this, counters included, unless one member of the batch needs more.
inline constexpr std::int64_t scratch_budget_bytes = std::int64_t{64} << 20;

// How many members of the batch go through scratch at a time, if each takes `elements` of it.
std::int64_t members_in_scratch(const AxisTask& task, std::int64_t elements,
                                const DeviceDescription& device);

// Rank is a task for each axis of a normalised problem. The first goes from the input to the
// output, and the others work there in place.
std::vector<AxisTask> axis_tasks(const Problem& problem);

std::vector<Slice> lower(const AxisTask& task, const Recipe& recipe,
                         const DeviceDescription& device);

}  // namespace kilnfft::detail
