// What genfft does with a fixed kernel depends on how its passes are coupled, and on nothing else
// that its family's row does not say.
#pragma once

#include "genfft/pass_choices.hpp"
#include "genfft/print_tile.hpp"

namespace genfft {

struct CouplingRules {
  // Kernels like `outline` for these lengths of its axes.
  std::vector<Choice> (*candidates)(const KernelSpec& outline, std::span<const int> lengths,
                                    const Repertoire& repertoire);
  // Why a pinned kernel cannot be built, beyond the limits of any tile; or null.
  const char* (*fault)(const KernelSpec& kernel);
  Lines (*print)(const KernelSpec& kernel);
};

extern const CouplingRules in_one_pass;
extern const CouplingRules through_l2;
extern const CouplingRules in_a_cluster;

inline const CouplingRules& rules_of(const KernelSpec& kernel) {
  switch (row_of(kernel.family).coupling) {
    case Coupling::l2: return through_l2;
    case Coupling::cluster: return in_a_cluster;
    case Coupling::none: break;
  }
  return in_one_pass;
}

}  // namespace genfft
