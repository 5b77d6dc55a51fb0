// Whether elements of strided arrays share an address.
#pragma once

#include <cstdint>

#include "lib/problem/arrays.hpp"

namespace kilnfft::detail {

enum class Overlap : std::uint8_t {
  nested,       // none: each stride clears all that the shorter ones span
  interleaved,  // none, though the strides do not nest
  found,
  undecided,  // the question is NP-hard, and the search gave up
};

Overlap overlap_of(Array array);

// The second array's pointer is `distance` bytes past the first's. A search that gives up says no,
// since such a call may well be sound.
bool share_a_byte(const Array& first, const Array& second, std::int64_t distance);

}  // namespace kilnfft::detail
