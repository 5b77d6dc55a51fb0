// What a pass fetches before it needs it: its input, ahead of the tiles that read it, and its
// tables.
#pragma once

#include "lib/gpu/device.hpp"
#include "lib/passes/pass.hpp"

namespace kilnfft::detail {

// The bytes of a pass's tables that lie together, from its twiddles on.
struct ShortTables {
  int of_every_tile = 0;  // these come first
  int all = 0;            // with its filter or its columns' twiddles
};

// For a pass that is not fused.
device::Prefetch plan_prefetch(const Pass& pass, const DeviceDescription& device);

// About how much of the input that covers, whatever the pass's leaf.
double prefetched_share(const Pass& pass, const DeviceDescription& device);

// Gives the grid the shared memory that this takes.
device::Warming plan_warming(const Schedule& schedule, ShortTables tables,
                             const DeviceDescription& device, Grid& grid);

}  // namespace kilnfft::detail
