// The kernels that this build holds. genfft writes the lists.
#pragma once

#include <span>
#include <string_view>

#include "lib/model/cost/cost_table.hpp"
#include "lib/model/kernel/kernel_spec.hpp"

namespace kilnfft::detail {

// A cost table whose entries have been matched with the registry's kernels.
struct BuiltInTable {
  struct Kernel {
    double work, latency, memory, start;
  };
  struct Radix {
    int kernel;
    int value;
    StageFactors factors;
  };

  std::string_view card;
  int compute_capability;
  int multiprocessors;
  Ceilings ceilings;
  Prices prices;
  std::span<const Kernel> kernels;
  std::span<const Radix> radices;  // increasing, for each kernel
};

// In order of family, precision and length.
std::span<const KernelSpec> registry();

// Floating-point instructions in each codelet, indexed by radix.
std::span<const int> codelet_instructions();

std::span<const BuiltInTable> built_in_tables();

// The same for the minimal catalogue, in a build that also keeps that as PTX.
namespace portable {
std::span<const KernelSpec> registry();
std::span<const int> codelet_instructions();
std::span<const BuiltInTable> built_in_tables();
}  // namespace portable

struct Kernels {
  std::span<const KernelSpec> all;
  std::span<const int> codelet_instructions;
  std::span<const BuiltInTable> tables;
};

// The registry's, or else those kept as PTX if the GPU needs them and the build has any.
Kernels kernels_for(const DeviceDescription& device);

// For the CUDA runtime.
const void* entry_point(const KernelSpec& kernel);

// A kernel's place in registry(), and in a device's table of entry points.
inline std::size_t index_of(const KernelSpec& kernel) { return &kernel - registry().data(); }

}  // namespace kilnfft::detail
