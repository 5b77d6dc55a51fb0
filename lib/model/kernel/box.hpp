// The order of a box's stages, its runs and its layout; see codelets/device/box_program.hpp.
#pragma once

#include "lib/model/kernel/layout.hpp"

namespace kilnfft::detail {

// A stage of butterflies. Axis 0 is the rows.
struct BoxRole {
  int axis = 0;
  int digit = 0;
  bool reads_input = false;
  bool writes_output = false;
  bool has_twiddles = false;
  bool is_cropped = false;  // it leaves out the columns of bins that are not stored
};
using BoxRoles = SmallList<BoxRole, device::max_box_radices>;

// Empty if its paths cannot go with its radices.
BoxRoles box_roles(const Schedule& box);

// The legs of a staged side's runs: along a digit, or from member to member.
struct RunShape {
  bool crosses_members = false;
  int axis = 0;
  int digit = 0;
  int spacing = 1;  // in elements of that axis, or in members
  int legs = 1;
};
RunShape run_shape(const Schedule& box, bool is_output);

// How a cluster shares out one digit of a box's slowest axis. For a box in one block, its first.
struct Sharing {
  int digit = 0;
  int radix = 1;
  int seats = 1;  // the values that each block holds; the last may have fewer

  [[nodiscard]] int blocks() const { return (radix + seats - 1) / seats; }
  [[nodiscard]] double share() const { return 1.0 * seats / radix; }
};
// It may need fewer blocks than the schedule has.
Sharing sharing_of(const Schedule& box);

// Whether its pairing comes after its first stage, within each slab; or else takes bins from two.
inline bool pairs_slabs(const Schedule& box) { return box.input == grid_of_bins; }
inline bool mirrors_slabs(const Schedule& box) { return box.pairs() && !pairs_slabs(box); }

// Two runs through the slabs make as many as the first stage had butterflies.
inline int slab_run_legs(int slabs) {
  return slabs < 2 * device::pair_batch ? slabs : (slabs + 1) / 2;
}

// A row that pairs in its slab has its last bin in its last place.
Layout box_layout(const Schedule& box);
// That one block's share takes in shared memory.
int box_elements(const Schedule& box, const Layout& layout);

// The most that one block holds, of any tile.
int points_in_block(const Schedule& schedule);

}  // namespace kilnfft::detail
