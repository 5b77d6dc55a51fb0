// The choices that a block schedule has: the order of its radices, its lanes and its threads.
#pragma once

#include <vector>

#include "lib/model/kernel/kernel_spec.hpp"

namespace kilnfft::detail {

// Positions in a tile must fit Divisor and the 16-bit tables.
inline constexpr int max_tile_points = (1 << 15) - 1;

constexpr int most_radices(Flow flow) {
  return flow == Flow::round_trip ? device::max_convolution_radices : device::max_radices;
}

// Whether a repertoire has each of a schedule's stages.
bool can_run(const Schedule& schedule, const Repertoire& repertoire);

// The orders of these radices that a repertoire can run in a schedule like `outline`.
std::vector<Radices> orderings(const Radices& radices, Schedule outline,
                               const Repertoire& repertoire);

// The lanes worth trying for a schedule's radices, from few to many.
SmallList<int, 8> lane_choices(const Schedule& schedule, std::int64_t available);

// The sizes of cluster that can share a box, from `most` down.
SmallList<int, 8> block_choices(Schedule box, int most);

// The thread counts worth trying for its radices and lanes. If it has threads, it keeps them.
SmallList<int, 4> thread_choices(const Schedule& schedule, int max_threads);

}  // namespace kilnfft::detail
