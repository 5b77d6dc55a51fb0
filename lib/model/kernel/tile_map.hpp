// Where a tile's elements lie in shared memory, and which of them each thread takes at each stage.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "lib/model/kernel/layout.hpp"

namespace kilnfft::detail {

// One stage of a tile, with where it reads and writes. A pairing has no radix.
struct PlacedStage {
  device::Stage<> stage;
  int axis = 0;
  bool reads_input = false;
  bool writes_output = false;
};

// Long lanes each get a team of threads; short ones are walked whole, several at a time.
struct SweepShape {
  bool has_teams = false;
  int run = 1;  // the neighbouring elements of a lane that are moved at once
  int steps = 0;
  int threads = 0;           // that take part
  double shorter_share = 0;  // of those, that have one step fewer
};

SweepShape sweep_shape(const Schedule& schedule, Order order);
// Of the first half of each lane, for a schedule of one axis that pairs.
SweepShape pair_sweep_shape(const Schedule& rows);

device::Sweep<> make_sweep(const Schedule& schedule, Order order);
// For the rows of a schedule that pairs; see Program::pairs.
std::array<device::Sweep<>, 2> make_pair_sweeps(const Schedule& schedule);

// Rows are padded as the layout says, and a box's other axes are packed round them.
class TileMap {
 public:
  TileMap(const Schedule& schedule, const Layout& layout);

  [[nodiscard]] const Schedule& axis(int i) const { return schedules_[i]; }

  // In the order in which they run, each taking its butterflies lane by lane.
  [[nodiscard]] std::vector<PlacedStage> stages() const;

  // Lanes count through the other axes, fastest first, and then through the members.
  [[nodiscard]] int lane_position(int axis, int lane) const;
  // Element i of a lane, before its axis is transformed or after. One past the end is the spare.
  [[nodiscard]] int position(int axis, int i, bool is_frequency) const;
  // The same for a whole row, more quickly.
  [[nodiscard]] std::vector<std::uint16_t> row_positions(bool are_frequencies) const;

 private:
  [[nodiscard]] int by_speed(int rank) const;
  [[nodiscard]] int digit_pitch(int axis, int digit) const;
  [[nodiscard]] device::Stage<> make_stage(int axis, const StageRole& role) const;

  AxisSchedules schedules_;
  int members_;
  int row_axis_;
  Layout layout_;
  std::array<int, device::max_box_axes> units_{};  // between neighbours along each axis
  int member_pitch_;
};

}  // namespace kilnfft::detail
