// A fixed kernel's name says everything about it, so a catalogue can pin one by name.
#pragma once

#include <string>

#include "lib/model/kernel/kernel_spec.hpp"

namespace genfft {

// The inverse of KernelSpec::name(). Throws std::invalid_argument if no such kernel can be built.
kilnfft::detail::KernelSpec parse_kernel_name(const std::string& name);

kilnfft::detail::Family parse_family(const std::string& word);
// It must be one that the family has.
kilnfft::detail::Variant parse_variant(const std::string& word, kilnfft::detail::Family family,
                                       kilnfft::Precision precision);
void check_may_be_lone(kilnfft::detail::Family family);
kilnfft::Precision parse_precision(const std::string& word);

}  // namespace genfft
