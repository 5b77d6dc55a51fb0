#include "perf/tune/sampler.hpp"

#include <algorithm>
#include <cmath>

#include "lib/gpu/registry.hpp"
#include "lib/model/kernel/number_theory.hpp"
#include "lib/plan/planner.hpp"
#include "lib/problem/arrays.hpp"
#include "lib/problem/validate.hpp"
#include "perf/workloads/mixed_problems.hpp"
#include "perf/workloads/random_lengths.hpp"
#include "perf/workloads/runners_up.hpp"

namespace perf {

using namespace kilnfft;
using namespace kilnfft::detail;

void Sampler::time_kernels(const CostModel& model, const HasTime& has_time) {
  // By how many bits a batch falls short of a large one.
  constexpr std::pair<double, double> sizes[] = {{0, 1}, {4, 6}, {8, 10}, {1, 4}, {6, 8}, {10, 15}};
  for (const auto& [least, most] : sizes) {
    std::uniform_real_distribution shortfall(least, most);
    for (const KernelSpec& kernel : registry()) {
      if (!is_fixed(kernel.family)) continue;
      if (!has_time()) return;
      const double bytes = std::exp2(-shortfall(random_)) * Track::batch_bytes;
      workloads::Exercise exercise = workloads::exercise(kernel);
      time(exercise, bytes, least == 0, model);
      if (kernel.variant != Variant::general) continue;
      exercise.kind = Kind::forward;
      exercise.precision = kernel.precision;
      time(exercise, bytes, least == 0, model);
    }
  }
}

// A large batch with its columns aligned is what most users run, so it counts for more.
void Sampler::time(const workloads::Exercise& exercise, double bytes, bool is_typical,
                   const CostModel& model) {
  const auto members =
      ceil_div<std::int64_t>(std::llround(bytes), input_array(exercise.problem(1)).span().end);
  time(exercise.problem(
           round_up<std::int64_t>(members, is_typical && exercise.is_interleaved() ? 32 : 1)),
       {{exercise.recipe}}, model, is_typical ? 6 : 1);
}

// Large batches of complex rows are a small part of the mixture, but a large part of all use.
Problem Sampler::draw_problem() {
  using workloads::LengthClass;
  if (random_() % 3 != 0)
    return workloads::mixed_problems(1, Track::batch_bytes, random_()).front().problem;
  const workloads::Draw draws[] = {{LengthClass::smooth, 1, 2, 1 << 14, 13, random_()},
                                   {LengthClass::smooth, 1, 1 << 14, 1 << 22, 7, random_()},
                                   {LengthClass::any, 1, 2, 1 << 22, 13, random_()}};
  const std::int64_t length = random_lengths(draws[random_() % std::size(draws)]).front();
  const Precision precision = random_() % 5 == 0 ? Precision::f64 : Precision::f32;
  return Problem::packed({length}, Track::batch_bytes / element_bytes(precision) / length,
                         precision);
}

void Sampler::time_problems(const CostModel& model, const HasTime& has_time) {
  constexpr std::size_t considered = 12;
  constexpr std::size_t timed = 4;
  std::lognormal_distribution doubt(0.0, 0.2);
  CostModel doubted = model;
  while (has_time()) {
    const Problem problem = draw_problem();
    for (const auto& [name, price] : price_names)
      doubted.prices.*price = model.prices.*price * doubt(random_);
    std::vector<Strategy> strategies =
        workloads::best_strategies(validate(problem), doubted, considered);
    std::shuffle(strategies.begin() + 1, strategies.end(), random_);
    strategies.resize(std::min(strategies.size(), timed));
    for (const Strategy& strategy : strategies) {
      if (has_time()) time(problem, strategy, model, 1);
    }
  }
}

// A short run needs many repeats, since it takes several to warm every multiprocessor's code.
void Sampler::time(const Problem& problem, const Strategy& strategy, const CostModel& model,
                   double weight) {
  constexpr double hopeless = 20'000;
  const double expected = predict(traffic_of(validate(problem), strategy, model.device), model);
  if (expected > hopeless) return;
  if (const auto measured = track_.microseconds(
          problem, strategy, std::clamp(static_cast<int>(400 / expected), 3, 25))) {
    samples_.push_back({problem, strategy, *measured, weight});
  }
}

}  // namespace perf
