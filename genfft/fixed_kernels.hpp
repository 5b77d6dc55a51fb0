// Chooses the schedule to compile in for one length, by the cost model that the planner also uses.
#pragma once

#include <vector>

#include "lib/model/kernel/kernel_spec.hpp"

namespace genfft {

// The complex lengths that kernels like `outline` transform, in order, for a row or a grid with
// these sides. None if it pairs and its rows are odd, or if it is too large.
std::vector<int> axis_lengths(const kilnfft::detail::KernelSpec& outline, std::vector<int> sides);

// Up to `count` kernels like `outline` for those lengths, the fastest first. None if the radices
// cannot make the lengths, or the tile fits no block.
std::vector<kilnfft::detail::KernelSpec> best_fixed_kernels(
    const kilnfft::detail::KernelSpec& outline, const std::vector<int>& lengths,
    const kilnfft::detail::Repertoire& repertoire, std::size_t count);

}  // namespace genfft
