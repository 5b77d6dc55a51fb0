// Turns a schedule into the program that a block runs, choosing its shared-memory layout.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "codelets/device/program.hpp"
#include "lib/model/schedule.hpp"

namespace kilnfft::detail {

// A lane holds its elements in natural order, in one slab for each value of the first digit.
// Slabs and lanes are padded to keep neighbouring threads in different banks. A box has the layout
// of its rows.
struct Layout {
  int slab_pitch = 0;
  int lane_pitch = 0;
  int unit = 1;  // between neighbours in a slab; more than 1 only for a box's columns
};

Layout choose_layout(const Schedule& schedule);

// Shared-memory cycles over the conflict-free minimum.
double conflict_factor(const Schedule& schedule, const Layout& layout);

// No layout of this schedule takes more; zero if the data never leaves the registers.
int shared_bytes_bound(const Schedule& schedule);
int shared_bytes(const Schedule& schedule, const Layout& layout);

device::Moment prefetch_moment(const Schedule& schedule);
device::Sweep<> make_sweep(const Schedule& schedule, Order order);
// For the rows of a schedule that splits or merges; see Program::pairs.
std::array<device::Sweep<>, 2> make_pair_sweeps(const Schedule& schedule);

// One stage of a tile, with where it reads and writes.
struct PlacedStage {
  device::Stage<> stage;
  int axis = 0;
  bool reads_input = false;
  bool writes_output = false;
};

// In the order in which they run, splits and merges included.
std::vector<PlacedStage> make_stages(const Schedule& schedule, const Layout& layout);
device::Program make_program(const Schedule& schedule, const Layout& layout);

// Where in a lane each element lies before the first stage, and after the last of a descent.
std::vector<std::uint16_t> time_positions(const Schedule& schedule, const Layout& layout);
std::vector<std::uint16_t> frequency_positions(const Schedule& schedule, const Layout& layout);

// Where each lane of a box begins, for one axis after another.
std::vector<std::uint16_t> lane_positions(const Schedule& schedule, const Layout& layout);

}  // namespace kilnfft::detail
