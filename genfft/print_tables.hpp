// Builds cost tables into the library, as constants: parsing them would slow a first plan.
#pragma once

#include <span>
#include <string>

#include "lib/model/cost/cost_table.hpp"
#include "lib/model/kernel/kernel_spec.hpp"

namespace genfft {

// The definition of built_in_tables(), for a registry of these kernels.
std::string print_cost_tables(std::span<const kilnfft::detail::CostTable> tables,
                              std::span<const kilnfft::detail::KernelSpec> kernels);

}  // namespace genfft
