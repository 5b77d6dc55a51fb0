// Chooses the schedule to compile in for one length, by the cost model that the planner also uses.
#pragma once

#include <vector>

#include "lib/model/kernel_spec.hpp"

namespace genfft {

// Up to `count` kernels, the fastest first. None if the radices cannot make the length, or its tile
// fits no block.
std::vector<kilnfft::detail::KernelSpec> best_fixed_kernels(
    kilnfft::detail::Family family, kilnfft::Precision precision, int length,
    const kilnfft::detail::Repertoire& repertoire, std::size_t count);

}  // namespace genfft
