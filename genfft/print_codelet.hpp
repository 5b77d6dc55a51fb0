// Codelets as CUDA source.
#pragma once

#include <string>

#include "genfft/codelet.hpp"

namespace genfft {

// An overload of dft() or dft_of_half() for both precisions, guarded so that shards can be compiled
// together.
std::string print_codelet(const Codelet& codelet);

}  // namespace genfft
