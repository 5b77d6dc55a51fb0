// Why a problem gets the plan that it does, for people to read. Needs no GPU.
#pragma once

#include <cstddef>
#include <string>

#include "lib/model/cost/cost_model.hpp"

namespace perf {

// The chosen recipes with their launches, trips through DRAM, workspace and predicted time, and
// then the runners-up, up to `count` in all. Throws Error if the problem is not sound.
std::string explain(const kilnfft::Problem& problem, const kilnfft::detail::CostModel& model,
                    std::size_t count);

}  // namespace perf
