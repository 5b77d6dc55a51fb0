// The kernels behind perf/gpu.hpp. Each launches on the default stream.
#pragma once

#include <cstddef>

namespace perf {

template <class Real>
void launch_fill(Real* values, std::size_t count);

// Adds the squares of a - b to sums[0], and those of b to sums[1].
template <class Real>
void launch_compare(const Real* a, const Real* b, std::size_t count, double* sums);

// Reading leaves L2 full of clean lines, so the next kernel pays for no earlier writes.
void launch_read(std::byte* zeros, std::size_t bytes);

}  // namespace perf
