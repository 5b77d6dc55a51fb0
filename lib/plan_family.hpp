// Plans made together, on a GPU of the caller's choice. They share their tables, so the inverse
// or in-place twin of a plan costs little.
#pragma once

#include <span>
#include <vector>

#include "kilnfft/kilnfft.hpp"
#include "lib/arrays.hpp"
#include "lib/device.hpp"

namespace kilnfft::detail {

// The kinds that one handle serves: a complex transform goes both ways, forward first.
inline std::vector<Kind> directions_of(Kind kind) {
  if (is_real(kind)) return {kind};
  return {Kind::forward, Kind::inverse};
}

struct PlanFamily {
  // The problems must be of one working precision.
  static std::vector<Plan> make(std::span<const Problem> problems, Device& device);
};

}  // namespace kilnfft::detail
