// Plans made together, on a GPU of the caller's choice. They share their tables, so the inverse
// or in-place twin of a plan costs little.
#pragma once

#include <span>
#include <vector>

#include "kilnfft/kilnfft.hpp"
#include "lib/device.hpp"

namespace kilnfft::detail {

struct PlanFamily {
  // The problems must be of one working precision.
  static std::vector<Plan> make(std::span<const Problem> problems, Device& device);
};

}  // namespace kilnfft::detail
