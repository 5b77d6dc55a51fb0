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
// Of the first half of each lane, for a schedule that pairs.
SweepShape pair_sweep_shape(const Schedule& rows);

device::Sweep<> make_sweep(const Schedule& schedule, Order order);
// For a schedule that pairs; see Program::pairs.
std::array<device::Sweep<>, 2> make_pair_sweeps(const Schedule& rows);

// Of a tile that is not a box. It needs the schedule to outlive it.
class TileMap {
 public:
  TileMap(const Schedule& schedule, const Layout& layout) : schedule_(schedule), layout_(layout) {}

  // In the order in which they run.
  [[nodiscard]] std::vector<PlacedStage> stages() const;
  // Element i of a lane, before it is transformed or after.
  [[nodiscard]] std::uint32_t position(int i, bool is_frequency) const;
  // The same for a whole lane, more quickly.
  [[nodiscard]] std::vector<std::uint16_t> row_positions(bool are_frequencies) const;

 private:
  [[nodiscard]] int digit_pitch(int digit) const;
  [[nodiscard]] device::Stage<> make_stage(const StageRole& role) const;

  const Schedule& schedule_;
  Layout layout_;
};

}  // namespace kilnfft::detail
