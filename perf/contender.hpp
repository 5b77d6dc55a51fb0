// The libraries that the benchmark times.
#pragma once

#include <cstddef>
#include <functional>

#include "kilnfft/kilnfft.hpp"

namespace perf {

// A plan that owns its workspace. Empty if the library cannot do the problem.
using Transform = std::function<void(std::byte* input, std::byte* output, kilnfft::Stream stream)>;

Transform plan_cufft(const kilnfft::Problem& problem);

// VkFFT either computes its twiddles or looks them up; which is faster depends on the problem.
// Always empty unless the build was given VkFFT's headers. It runs only on the default stream.
Transform plan_vkfft(const kilnfft::Problem& problem, bool uses_tables);

}  // namespace perf
