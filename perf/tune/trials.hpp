// Chooses what kilnfft-tune times. Needs no GPU. Each time that it gives is a prediction.
#pragma once

#include <cstdint>
#include <deque>
#include <future>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "perf/tune/timed_plan.hpp"

namespace perf {

struct Scope {
  bool has_cold = true;
  bool has_warm = true;
  std::vector<std::string> groups;  // of drawn problems; if none, all of them and a mixture too
};

// Each fixed kernel on batches of several sizes, the most telling size first; but for kernels that
// a few of the `known` have timed.
std::vector<TimedPlan> kernel_trials(const kilnfft::detail::CostModel& model, const Scope& scope,
                                     std::uint64_t seed, std::span<const TimedPlan> known = {});

// Random problems without end, which other threads plan ahead.
class ProblemTrials {
 public:
  ProblemTrials(kilnfft::detail::CostModel model, Scope scope, std::uint64_t seed);

  // One problem, in a few ways that this model, or one like it, would consider.
  std::vector<TimedPlan> next();

 private:
  kilnfft::detail::CostModel model_;
  Scope scope_;
  std::mt19937_64 seeds_;
  std::deque<std::future<std::vector<TimedPlan>>> coming_;
};

}  // namespace perf
