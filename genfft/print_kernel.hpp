// Kernels as CUDA source: a schedule's numbers, handed to the data movement in codelets/device.
#pragma once

#include <set>
#include <string>

#include "genfft/codelet.hpp"
#include "lib/model/kernel/kernel_spec.hpp"

namespace genfft {

std::string print_kernel(const kilnfft::detail::KernelSpec& kernel);

// The headers and the codelets that a kernel needs, and the type of its one parameter.
std::set<std::string_view> headers_of(const kilnfft::detail::KernelSpec& kernel);
std::set<CodeletKey> codelets_of(const kilnfft::detail::KernelSpec& kernel);
std::string argument_type(const kilnfft::detail::KernelSpec& kernel);

}  // namespace genfft
