// Chooses how a tile is padded in shared memory.
#pragma once

#include <limits>

#include "lib/model/kernel/device_description.hpp"
#include "lib/model/kernel/kernel_spec.hpp"

namespace kilnfft::detail {

// A lane holds its elements in natural order, in one slab for each value of the first digit.
// Slabs and lanes are padded to keep neighbouring threads in different banks. A box has the layout
// of its rows, and its other axes are packed round them.
struct Layout {
  int slab_pitch = 0;
  int lane_pitch = 0;
  int element_pitch = 1;  // more only where a cluster interleaves its lanes
};

// Shared memory serves this many threads a cycle, if each uses a different bank.
constexpr int bank_count(Precision precision) { return 128 / element_bytes(precision); }

// The last place of a lane holds Rader's sample at time zero.
constexpr int spare_elements(const Schedule& schedule) {
  return schedule.input.step == Step::rader ? 1 : 0;
}

// No padding takes it beyond `most_bytes`.
Layout choose_layout(const Schedule& schedule, int most_bytes = std::numeric_limits<int>::max());

// No layout of this schedule takes more; zero if the data never leaves the registers.
int shared_bytes_bound(const Schedule& schedule);
int shared_bytes(const Schedule& schedule, const Layout& layout);
// What the cost model counts on, long before a layout is chosen. An interpreter's tile is held to
// it: room for odd pitches. A fixed kernel's most likely takes it, and fits the device if it does.
int planned_shared_bytes(const KernelSpec& kernel, const Schedule& schedule,
                         const DeviceDescription& device);
// The layout that the kernel runs with, in a launch that was planned with so many bytes.
Layout layout_for(const KernelSpec& kernel, const Schedule& schedule, int planned_bytes,
                  const DeviceDescription& device);

}  // namespace kilnfft::detail
