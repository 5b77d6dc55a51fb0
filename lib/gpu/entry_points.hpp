// The kernels that a GPU can run, and their addresses for the CUDA runtime.
#pragma once

#include <span>

#include "lib/gpu/registry.hpp"
#include "lib/model/kernel/device_description.hpp"

namespace kilnfft::detail {

struct Kernels {
  std::span<const KernelSpec> all;
  std::span<const int> codelet_instructions;
  std::span<const BuiltInTable> tables;
};

// The registry's, or else those kept as PTX if the GPU needs them and the build has any.
Kernels kernels_for(const DeviceDescription& device);

const void* entry_point(const KernelSpec& kernel);

}  // namespace kilnfft::detail
