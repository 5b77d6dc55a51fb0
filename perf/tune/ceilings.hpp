// What the current GPU achieves with no arithmetic to do.
#pragma once

#include "lib/model/cost/cost_table.hpp"

namespace perf {

kilnfft::detail::Ceilings measure_ceilings(const kilnfft::detail::DeviceDescription& device);

}  // namespace perf
