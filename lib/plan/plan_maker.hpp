// Plans as the fronts need them: on a GPU of the caller's choice, and perhaps never to be run.
#pragma once

#include <span>
#include <vector>

#include "kilnfft/kilnfft.hpp"
#include "lib/gpu/device.hpp"
#include "lib/problem/arrays.hpp"

namespace kilnfft::detail {

// The kinds that one handle serves: a complex transform goes both ways, forward first.
inline std::vector<Kind> directions_of(Kind kind) {
  if (is_real(kind)) return {kind};
  return {Kind::forward, Kind::inverse};
}

struct PlanOptions {
  // It loads no code and builds no table until it runs, and reserves nothing for a misaligned
  // array.
  bool is_lazy = false;
  bool may_use_workspace = true;
};

struct PlanMaker {
  // A `twin` has the same options, and differs only in being forward or in being out of place. It
  // may spare the new plan its choosing.
  static Plan make(const Problem& problem, Device& device, PlanOptions options,
                   const Plan* twin = nullptr);
  // If lazy plans all need the same code and tables, there is nothing to gain by waiting for one
  // of them to run.
  static void prepare_if_alike(std::span<const Plan> plans);
};

}  // namespace kilnfft::detail
