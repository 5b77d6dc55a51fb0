// Enumerates the schedules that a fixed kernel could have, from its outline on.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "lib/model/kernel/candidates.hpp"

namespace genfft {

using namespace kilnfft::detail;
using kilnfft::Precision;

// In increasing order.
std::vector<int> radices_in(const RadixSet& set);

// A fixed kernel with all that its family and variant settle: flows, sides, arrangements,
// and a zero for each axis of a box.
KernelSpec kernel_outline(Family family, Precision precision, Variant variant);

constexpr Schedule with_packed_paths(Schedule schedule) {
  if (!schedule.takes_bins()) schedule.input.path = Path::packed;
  if (!schedule.makes_bins()) schedule.output.path = Path::packed;
  return schedule;
}

// The ways to write `length` with a repertoire's radices, for a schedule like `outline`: those with
// the fewest stages or one more, and of them the most even.
std::vector<Radices> candidate_radices(const Schedule& outline, int length,
                                       const Repertoire& repertoire);

// The same for a box: `outline` with the radices of each axis, given in its order.
std::vector<Schedule> candidate_boxes(const Schedule& outline, std::span<const int> lengths,
                                      const Repertoire& repertoire);

// Visits `outline` with each of both.
void for_each_block_shape(Schedule outline, std::int64_t available_lanes, int max_threads,
                          const std::function<void(const Schedule&)>& visit);

}  // namespace genfft
