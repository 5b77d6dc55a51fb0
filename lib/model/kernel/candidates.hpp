// Enumerates the block schedules worth costing for one length.
#pragma once

#include <functional>
#include <span>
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

// The ways to write `length` with a repertoire's radices, for a schedule like `outline`: those with
// the fewest stages or one more, and of them the most even.
std::vector<Radices> candidate_radices(const Schedule& outline, int length,
                                       const Repertoire& repertoire);

// The same for a box: `outline` with the radices of each axis, given in its order.
std::vector<Schedule> candidate_boxes(const Schedule& outline, std::span<const int> lengths,
                                      const Repertoire& repertoire);

// The lanes worth trying for a schedule's radices, from few to many.
SmallList<int, 8> lane_choices(const Schedule& schedule, std::int64_t available);

// The thread counts worth trying for its radices and lanes. If it has threads, it keeps them.
SmallList<int, 4> thread_choices(const Schedule& schedule, int max_threads);

// Visits `outline` with each of both.
void for_each_block_shape(Schedule outline, std::int64_t available_lanes, int max_threads,
                          const std::function<void(const Schedule&)>& visit);

}  // namespace kilnfft::detail
