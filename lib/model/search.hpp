// Enumerates the block schedules worth costing for one length.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "lib/model/cost.hpp"
#include "lib/model/kernel_spec.hpp"

namespace kilnfft::detail {

// Positions in a tile must fit Divisor and the 16-bit tables.
inline constexpr int max_tile_points = (1 << 15) - 1;

// The planner must be quick; genfft can afford to look further.
enum class Effort : std::uint8_t { quick, thorough };

// Whether a repertoire has each of a schedule's stages.
bool can_run(const Schedule& schedule, const Repertoire& repertoire);

// The ways to write `length` with a repertoire's radices, for a schedule like `outline`: those with
// the fewest stages or one more, and of them the most even.
std::vector<Radices> candidate_radices(const Schedule& outline, int length,
                                       const Repertoire& repertoire, Effort effort);

// The same for a box: `outline` with the radices of each axis, given in its order.
std::vector<Schedule> candidate_boxes(const Schedule& outline, std::span<const int> lengths,
                                      const Repertoire& repertoire, Effort effort);

// Visits `outline` with each promising choice of lanes and threads for its radices. If it already
// has threads, only the lanes vary.
void for_each_block_shape(Schedule outline, std::int64_t available_lanes, int max_threads,
                          const std::function<void(const Schedule&)>& visit);

// The thread counts worth trying for a schedule's radices and lanes.
SmallList<int, 4> thread_choices(const Schedule& schedule, int max_threads);

}  // namespace kilnfft::detail
