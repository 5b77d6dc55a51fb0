// All the launches of a strategy, and the workspace that they need. Still no GPU.
#pragma once

#include <cstddef>
#include <vector>

#include "lib/passes/pass.hpp"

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

struct Itinerary {
  std::vector<Round> rounds;
  // The workspace holds these two, in this order.
  std::size_t scratch_bytes = 0;
  std::size_t stash_bytes = 0;
  // These lie apart, where no caller's mistake can leave a block waiting on them for ever.
  std::size_t counter_bytes = 0;

  [[nodiscard]] std::size_t workspace_bytes() const { return scratch_bytes + stash_bytes; }
};

// The problem must be normalised.
Itinerary make_itinerary(const Problem& problem, const Strategy& strategy,
                         const DeviceDescription& device);

}  // namespace kilnfft::detail
