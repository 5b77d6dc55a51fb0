// Fits a cost model's prices and its kernels' factors to timings. Needs no GPU.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "perf/tune/sampler.hpp"

namespace perf {

// Improves the model step by step, while `has_time`, until it settles. What the samples say little
// about stays near the static estimate. Returns each sample's relative error.
std::vector<double> fit(kilnfft::detail::CostModel& model, std::span<const Sample> samples,
                        const std::function<bool()>& has_time);

}  // namespace perf
