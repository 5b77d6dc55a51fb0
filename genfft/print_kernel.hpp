// Kernels as CUDA source: a schedule's numbers, handed to the data movement in codelets/device.
#pragma once

#include <set>
#include <string>

#include "genfft/codelet.hpp"
#include "lib/model/kernel/kernel_spec.hpp"

namespace genfft {

std::string print_kernel(const kilnfft::detail::KernelSpec& kernel);

// The codelets that a kernel calls, and the type of its one parameter.
std::set<CodeletKey> codelets_of(const kilnfft::detail::KernelSpec& kernel);
std::string argument_type(const kilnfft::detail::KernelSpec& kernel);

}  // namespace genfft
