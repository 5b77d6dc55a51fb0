// From a catalogue's rules to the kernels that they call for. docs/catalogue.md has the format.
#pragma once

#include <string>
#include <vector>

#include "lib/model/kernel/kernel_spec.hpp"

namespace genfft {

struct CatalogueFile {
  std::string name;
  std::string text;
};

// Lists of numbers, as the build options of these names hold them.
struct Extras {
  std::string radices;
  std::string lengths;
};

// In the registry's order. Throws std::invalid_argument, naming the line, if a rule is not sound.
// A rule gives each of its lengths the best `candidates` kernels.
std::vector<kilnfft::detail::KernelSpec> enumerate_kernels(const std::vector<CatalogueFile>& files,
                                                           std::size_t candidates = 1,
                                                           const Extras& extras = {});

// Throws std::invalid_argument unless these kernels can transform every length in both precisions.
void check_complete(const std::vector<kilnfft::detail::KernelSpec>& kernels);

}  // namespace genfft
