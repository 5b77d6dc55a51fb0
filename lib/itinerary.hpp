// All the launches of a strategy, and the workspace that they need. Still no GPU.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "lib/pass.hpp"

namespace kilnfft::detail {

// One task, as its recipe lays it over memory.
struct LoweredTask {
  Recipe recipe;
  Home source = Home::input;
  Home target = Home::output;
  std::vector<Slice> slices;
};

// Every task, for as much of the batch as the stash holds.
struct Round {
  std::vector<LoweredTask> tasks;
  Repetition repetition;  // in bytes
};

// The parts of the workspace, in this order.
struct WorkspaceSizes {
  std::size_t scratch = 0;
  std::size_t stash = 0;
  std::size_t counters = 0;

  [[nodiscard]] std::size_t total() const { return scratch + stash + counters; }
};

struct Route {
  std::vector<Round> rounds;
  WorkspaceSizes workspace;
};

struct Itinerary {
  Route usual;
  Route unaligned;  // see Strategy

  [[nodiscard]] std::size_t workspace_bytes() const {
    return std::max(usual.workspace.total(), unaligned.workspace.total());
  }
};

// The problem must be normalised.
Itinerary make_itinerary(const Problem& problem, const Strategy& strategy,
                         const DeviceDescription& device);

}  // namespace kilnfft::detail
