// The libraries that the benchmark times.
#pragma once

#include <cstddef>
#include <functional>

#include "kilnfft/problem.hpp"

namespace perf {

// A plan that enqueues on the default stream and owns its workspace. Empty if the library cannot
// do the problem.
using Transform = std::function<void(std::byte* input, std::byte* output)>;

Transform plan_cufft(const kilnfft::Problem& problem);

// VkFFT either computes its twiddles or looks them up; which is faster depends on the problem.
// Always empty unless the build was given VkFFT's headers.
Transform plan_vkfft(const kilnfft::Problem& problem, bool uses_tables);

}  // namespace perf
