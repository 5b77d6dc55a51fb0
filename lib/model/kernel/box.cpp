#include "lib/model/kernel/box.hpp"

#include "lib/model/kernel/number_theory.hpp"

namespace kilnfft::detail {
namespace {

bool has_stages_for_its_ends(const Schedule& box) {
  const bool reads = !box.input.is_buffered();
  const bool writes = !box.output.is_buffered();
  if (box.blocks > 1) return (reads || writes) && box.radices.size() >= 2;
  return !(reads && writes) || box.radices.size() >= 2;
}

}  // namespace

// Threads at a direct end run through everything that is faster than its digit, so each end takes a
// digit of the slowest axis that has one left. The stores choose first, as short runs cost them
// more.
BoxRoles box_roles(const Schedule& box) {
  const Axes axes = axes_of(box);
  const int slowest = axes.size() - 1;
  const bool reads = !box.input.is_buffered();
  const bool writes = !box.output.is_buffered();
  const bool is_shared = box.blocks > 1;
  if (!has_stages_for_its_ends(box)) return {};
  const bool is_taken_first = (is_shared || box.takes_bins()) && reads && axes[slowest].size() == 1;
  const int last_axis = is_taken_first ? slowest - 1 : slowest;

  // A butterfly along the rows would store the bins that are not wanted too.
  if (writes && last_axis == 0 && box.output.is_cropped()) return {};

  BoxRoles roles;
  std::array<int, device::max_box_axes> done{};
  const auto add = [&](int axis, bool reads_input, bool writes_output) {
    const bool is_cropped = axis > 0 && ((box.output.is_cropped() && done[0] == axes[0].size()) ||
                                         (box.input.is_cropped() && done[0] == 0));
    const int digit = done[axis]++;
    roles.push_back(
        {axis, digit, reads_input, writes_output, done[axis] < axes[axis].size(), is_cropped});
  };
  const auto left = [&](int axis) {
    return axes[axis].size() - done[axis] - (writes && axis == last_axis ? 1 : 0);
  };
  if (reads) add(left(slowest) > 0 ? slowest : slowest - 1, true, false);
  for (int turn = 0; turn <= slowest; ++turn) {
    const int axis = box.input.is_cropped() ? slowest - turn : turn;
    while (left(axis) > 0) add(axis, false, false);
  }
  if (writes) add(last_axis, false, true);
  return roles;
}

RunShape run_shape(const Schedule& box, bool is_output) {
  const Side& side = is_output ? box.output : box.input;
  const int batch = side.pairs() ? device::pair_batch : device::staged_batch;
  if (side.order == Order::along && box.lanes >= batch) {
    const int spacing = ceil_div(box.lanes, box.lanes >= 2 * batch ? 2 * batch : batch);
    return {.crosses_members = true, .spacing = spacing, .legs = ceil_div(box.lanes, spacing)};
  }
  // Only an axis's top digit has a constant pitch, and only if one block has all of it.
  const Axes axes = axes_of(box);
  const int axis = axes.size() - (box.blocks > 1 && axes.back().size() == 1 ? 2 : 1);
  const int digit = is_output ? axes[axis].size() - 1 : 0;
  const int radix = axes[axis][digit];
  return {false, axis, digit, length_of(axes[axis]) / radix, radix};
}

// A value and its negative share a block if their rows are to be paired.
Sharing sharing_of(const Schedule& box) {
  const Radices slowest = axes_of(box).back();
  const int digit = box.blocks > 1 && box.input.is_buffered() ? slowest.size() - 1 : 0;
  const int radix = slowest[digit];
  return {digit, radix,
          std::min(radix, round_up(ceil_div(radix, box.blocks), mirrors_slabs(box) ? 2 : 1))};
}

// Its lists can keep the threads of a stage to different banks, as long as the first legs use all
// the banks. Odd pitches see to that. But a gap costs the stages at the ends a cycle, and far more
// between blocks, so a grid's slabs are padded only against long conflicts.
Layout box_layout(const Schedule& box) {
  const Radices rows = axes_of(box)[0];
  const bool is_grid = box.rank() > 1;
  const Sharing slabs = is_grid ? Sharing{0, rows[0], rows[0]} : sharing_of(box);
  const int slab = length_of(rows) / slabs.radix;
  const bool goes_across = box.input.order == Order::across || box.output.order == Order::across;
  if (goes_across && box.blocks > 1)
    return {.slab_pitch = (slab | 1) * box.lanes, .lane_pitch = 1, .element_pitch = box.lanes};

  const int slab_pitch = !is_grid || slab % (box.blocks > 1 ? 8 : 4) == 0 ? slab | 1 : slab;
  const int row = slab_pitch * slabs.seats + (pairs_slabs(box) ? 1 : 0);
  const bool is_spread = rows.size() > 1 && slab_pitch % 2 != 0 && !goes_across;
  return {slab_pitch, is_spread ? row : row | 1};
}

int box_elements(const Schedule& box, const Layout& layout) {
  if (box.rank() > 1)
    return layout.lane_pitch * (points_in_block(box) / length_of(axes_of(box)[0]));
  return std::max(layout.lane_pitch * box.lanes, layout.slab_pitch * sharing_of(box).seats);
}

int points_in_block(const Schedule& schedule) {
  const int points = schedule.held_length() * schedule.lanes;
  if (schedule.blocks == 1) return points;
  const Sharing sharing = sharing_of(schedule);
  return points / sharing.radix * sharing.seats;
}

}  // namespace kilnfft::detail
