// A way to do a task. Each is one file of lib/algorithms.
#pragma once

#include <string>

#include "lib/passes/sequence.hpp"

namespace kilnfft::detail {

class RecipeSearch;

struct Algorithm {
  // Has the search probe its sketches for the search's task, if it applies to that.
  void (*propose)(RecipeSearch& search);
  // Lays a recipe over memory, for all of the task's batch at once and with plain ends.
  Slice (*lower)(const Task& task, const Recipe& recipe);
  std::string (*describe)(const Recipe& recipe);
};

}  // namespace kilnfft::detail
