// Chooses how a tile is padded in shared memory.
#pragma once

#include "lib/model/schedule.hpp"

namespace kilnfft::detail {

// A lane holds its elements in natural order, in one slab for each value of the first digit.
// Slabs and lanes are padded to keep neighbouring threads in different banks. A box has the layout
// of its rows.
struct Layout {
  int slab_pitch = 0;
  int lane_pitch = 0;
};

// Shared memory serves this many threads a cycle, if each uses a different bank.
constexpr int bank_count(Precision precision) { return 128 / element_bytes(precision); }

// The last place of a lane holds Rader's sample at time zero, or a real row's last bin in a box.
constexpr int spare_elements(const Schedule& schedule) {
  const bool has_bin =
      schedule.input.step == Step::resident_paired || schedule.output.step == Step::resident_paired;
  return has_bin || schedule.input.step == Step::rader ? 1 : 0;
}

Layout choose_layout(const Schedule& schedule);

// No layout of this schedule takes more; zero if the data never leaves the registers.
int shared_bytes_bound(const Schedule& schedule);
int shared_bytes(const Schedule& schedule, const Layout& layout);
// What the layout that is chosen most likely takes, or the bound if that exceeds `limit`.
int likely_shared_bytes(const Schedule& schedule, int limit);

}  // namespace kilnfft::detail
