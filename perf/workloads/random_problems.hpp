// Seeded draws of whole problems: any kind, precision, rank, layout, alignment and placement.
#pragma once

#include <cstdint>
#include <vector>

#include "perf/workloads/workload.hpp"

namespace workloads {

// Each has about `most_points` elements at most, batch included. They are the same on every
// platform. Throws std::invalid_argument if a number is out of range.
std::vector<Workload> random_problems(int count, std::int64_t most_points, std::uint64_t seed);

}  // namespace workloads
