// From recipes to passes.
#pragma once

#include <vector>

#include "lib/model/device_description.hpp"
#include "lib/pass.hpp"

namespace kilnfft::detail {

std::vector<Slice> lower(Task task, const Recipe& recipe, const DeviceDescription& device);

}  // namespace kilnfft::detail
