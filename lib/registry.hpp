// The kernels that this build holds. genfft writes the definitions.
#pragma once

#include <span>
#include <string_view>

#include "lib/model/kernel_spec.hpp"

namespace kilnfft::detail {

// In order of family, precision and length.
std::span<const KernelSpec> registry();

// Floating-point instructions in each codelet, indexed by radix.
std::span<const int> codelet_instructions();

// The same for the minimal catalogue, in a build that also keeps that as PTX.
namespace portable {
std::span<const KernelSpec> registry();
std::span<const int> codelet_instructions();
}  // namespace portable

// The text of each cost table that is built in, as to_string() writes it.
std::span<const std::string_view> built_in_tables();

// A kernel's place in registry(), and in a device's table of entry points.
inline std::size_t index_of(const KernelSpec& kernel) { return &kernel - registry().data(); }

}  // namespace kilnfft::detail
