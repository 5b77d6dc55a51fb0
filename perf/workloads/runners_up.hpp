// Plans that the planner would not choose, to explain, time or check.
#pragma once

#include <vector>

#include "lib/plan/planner.hpp"

namespace workloads {

// The choice and then the runners-up, up to `count` in all.
inline std::vector<kilnfft::detail::Strategy> best_strategies(
    const kilnfft::detail::CheckedProblem& problem, const kilnfft::detail::CostModel& model,
    std::size_t count) {
  std::vector strategies{choose_strategy(problem, model)};
  if (problem.axes.empty()) return strategies;
  for (const auto& other : shortlist_strategies(problem, model, {.count = count})) {
    if (strategies.size() < count && !is_alike(other, strategies.front()))
      strategies.push_back(other);
  }
  return strategies;
}

}  // namespace workloads
