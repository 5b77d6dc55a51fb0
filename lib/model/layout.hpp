// Turns a schedule into the program that a block runs, choosing its shared-memory layout.
#pragma once

#include <cstdint>
#include <vector>

#include "codelets/device/program.hpp"
#include "lib/model/schedule.hpp"

namespace kilnfft::detail {

// A lane holds its elements in natural order, in one slab for each value of the first digit.
// Slabs and lanes are padded to keep neighbouring threads in different banks.
struct Layout {
  int slab_pitch = 0;
  int lane_pitch = 0;
  double conflict_factor = 1;  // shared-memory cycles over the conflict-free minimum
};

Layout choose_layout(const Schedule& schedule);

// No layout of this schedule takes more; zero if the data never leaves the registers.
int shared_bytes_bound(const Schedule& schedule);
int shared_bytes(const Schedule& schedule, const Layout& layout);

device::Moment prefetch_moment(const Schedule& schedule);
device::Sweep make_sweep(const Schedule& schedule, Order order);
device::Stage<> make_stage(const Schedule& schedule, const Layout& layout, const StageRole& role);
device::Program make_program(const Schedule& schedule, const Layout& layout);

// Where in a lane each element lies before the first stage, and after the last of a descent.
std::vector<std::uint16_t> time_positions(const Schedule& schedule, const Layout& layout);
std::vector<std::uint16_t> frequency_positions(const Schedule& schedule, const Layout& layout);

}  // namespace kilnfft::detail
