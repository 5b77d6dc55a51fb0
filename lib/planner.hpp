// Chooses how to transform a problem: the cheapest recipes by the cost model. Needs no GPU.
// Problems must be normalised.
#pragma once

#include <cstddef>
#include <vector>

#include "kilnfft/problem.hpp"
#include "lib/leaf_chooser.hpp"

namespace kilnfft::detail {

Strategy choose_strategy(const Problem& problem, const CostModel& model,
                         Purpose purpose = Purpose::speed);

// That one and then the runners-up, up to `count` in all.
std::vector<Strategy> best_strategies(const Problem& problem, const CostModel& model,
                                      std::size_t count);

// Every launch of the strategy's recipes, for predict().
std::vector<LaunchRequest> requests_for(const Problem& problem, const Strategy& strategy,
                                        const DeviceDescription& device);

}  // namespace kilnfft::detail
