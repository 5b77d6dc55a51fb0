// How a pass fetches its input ahead of the tiles that read it. A fused one does not.
#pragma once

#include "lib/gpu/device.hpp"
#include "lib/passes/pass.hpp"

namespace kilnfft::detail {

device::Prefetch plan_prefetch(const Pass& pass, const DeviceDescription& device);
// For an input that is not one stream. It has no tiles if it would not pay.
device::ColumnPrefetch plan_column_prefetch(const Pass& pass, const Grid& grid,
                                            const DeviceDescription& device);

// About how much of the input the stream covers, whatever the pass's leaf.
double prefetched_share(const Pass& pass, const DeviceDescription& device);

}  // namespace kilnfft::detail
