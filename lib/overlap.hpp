// Whether two elements of a strided array share an address.
#pragma once

#include <cstdint>

#include "lib/arrays.hpp"

namespace kilnfft::detail {

enum class Overlap : std::uint8_t {
  nested,       // none: each stride clears all that the shorter ones span
  interleaved,  // none, though the strides do not nest
  found,
  undecided,  // the question is NP-hard, and the search gave up
};

Overlap overlap_of(Array array);

}  // namespace kilnfft::detail
