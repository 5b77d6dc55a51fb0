// Seeded draws of problems such as applications pose: every kind, precision and rank up to three,
// in the usual layouts, from one transform to a large batch.
#pragma once

#include <cstdint>
#include <vector>

#include "perf/workloads/workload.hpp"

namespace workloads {

// None has more than about `most_bytes` of input. They are the same on every platform. Throws
// std::invalid_argument if a number is out of range.
std::vector<Workload> mixed_problems(int count, std::int64_t most_bytes, std::uint64_t seed);

}  // namespace workloads
