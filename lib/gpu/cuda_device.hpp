// The seam's real side: the CUDA runtime.
#pragma once

#include "lib/gpu/device.hpp"

namespace kilnfft::detail {

int cuda_device_count();
int current_cuda_ordinal();
Device& cuda_device(int ordinal);

}  // namespace kilnfft::detail
