// Chooses how to transform a problem: the cheapest recipes by the cost model. Needs no GPU.
// Problems must be normalised.
#pragma once

#include <cstddef>
#include <vector>

#include "kilnfft/problem.hpp"
#include "lib/search/kernel_search.hpp"

namespace kilnfft::detail {

Strategy choose_strategy(const Problem& problem, const CostModel& model, Means means = {},
                         Purpose purpose = Purpose::speed);

// Whether the usual strategy moves a real array's samples in pairs, which its pointer may forbid;
// and what to do then.
bool may_be_unaligned(const Problem& problem);
Strategy unaligned_strategy(const Problem& problem, const CostModel& model, const Strategy& usual,
                            Means means = {});

// Whether what was chosen for a problem out of place can do the same rows in place, and about as
// fast.
bool serves_in_place(const Strategy& strategy, const Problem& out_of_place, const Problem& in_place,
                     const CostModel& model);

// The usual one and then the runners-up, up to `count` in all.
std::vector<Strategy> best_strategies(const Problem& problem, const CostModel& model,
                                      std::size_t count);

// Every launch of the strategy's recipes, for predict().
std::vector<LaunchRequest> requests_for(const Problem& problem, const Strategy& strategy,
                                        const DeviceDescription& device);

}  // namespace kilnfft::detail
