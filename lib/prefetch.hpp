// How a pass that is not fused fetches its input into L2, ahead of the tiles that read it.
#pragma once

#include "lib/pass.hpp"

namespace kilnfft::detail {

device::Prefetch plan_prefetch(const Pass& pass, const DeviceDescription& device);

// About how much of the input that covers, whatever the pass's leaf.
double prefetched_share(const Pass& pass, const DeviceDescription& device);

}  // namespace kilnfft::detail
