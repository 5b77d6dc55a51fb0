#include "perf/tune/sampler.hpp"

#include <algorithm>
#include <cmath>

#include "lib/arrays.hpp"
#include "lib/planner.hpp"
#include "lib/registry.hpp"
#include "lib/validate.hpp"
#include "tests/workloads/exercise.hpp"
#include "tests/workloads/mixed_problems.hpp"

namespace perf {

using namespace kilnfft;
using namespace kilnfft::detail;

void Sampler::time_kernels(const CostModel& model, const HasTime& has_time) {
  // By how many bits a batch falls short of a large one.
  constexpr std::pair<double, double> sizes[] = {{0, 1}, {4, 6}, {8, 10}, {2, 4}, {6, 8}, {10, 15}};
  for (const auto& [least, most] : sizes) {
    std::uniform_real_distribution shortfall(least, most);
    for (const KernelSpec& kernel : registry()) {
      if (!is_fixed(kernel.family)) continue;
      if (!has_time()) return;
      const workloads::Exercise exercise = workloads::exercise(kernel);
      const double members = std::exp2(-shortfall(random_)) * Track::batch_bytes /
                             static_cast<double>(input_array(exercise.problem(1)).span().end);
      time(exercise.problem(std::llround(std::ceil(members))), {{exercise.recipe}}, model);
    }
  }
}

void Sampler::time_problems(const CostModel& model, const HasTime& has_time) {
  constexpr std::size_t considered = 12;
  constexpr std::size_t timed = 4;
  std::lognormal_distribution doubt(0.0, 0.15);
  CostModel doubted = model;
  while (has_time()) {
    const Problem problem =
        workloads::mixed_problems(1, Track::batch_bytes, random_()).front().problem;
    for (const auto& [name, price] : price_names)
      doubted.prices.*price = model.prices.*price * doubt(random_);
    std::vector<Strategy> strategies = best_strategies(normalised(problem), doubted, considered);
    std::shuffle(strategies.begin() + 1, strategies.end(), random_);
    strategies.resize(std::min(strategies.size(), timed));
    for (Strategy& strategy : strategies) {
      strategy.unaligned.clear();
      if (has_time()) time(problem, strategy, model);
    }
  }
}

// A short run needs many repeats, since it takes several to warm every multiprocessor's code.
void Sampler::time(const Problem& problem, const Strategy& strategy, const CostModel& model) {
  constexpr double hopeless = 20'000;
  const double expected = predict(requests_for(normalised(problem), strategy, model.device), model);
  if (expected > hopeless) return;
  if (const auto measured = track_.microseconds(
          problem, strategy, std::clamp(static_cast<int>(800 / expected), 3, 41))) {
    samples_.push_back({problem, strategy, *measured});
  }
}

}  // namespace perf
