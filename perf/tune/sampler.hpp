// Chooses what kilnfft-tune times, and times it.
#pragma once

#include <functional>
#include <random>
#include <vector>

#include "lib/model/cost/cost_model.hpp"
#include "perf/track.hpp"
#include "perf/workloads/exercise.hpp"

namespace perf {

struct Sample {
  kilnfft::Problem problem;
  kilnfft::detail::Strategy strategy;
  double microseconds = 0;
  double weight = 1;  // in the fit
};

class Sampler {
 public:
  // It is asked before each timing.
  using HasTime = std::function<bool()>;

  // Each fixed kernel that the GPU can run, on batches of several sizes, the largest first.
  void time_kernels(const kilnfft::detail::CostModel& model, const HasTime& has_time);
  // Random problems, each in a few ways that this model, or one like it, would consider.
  void time_problems(const kilnfft::detail::CostModel& model, const HasTime& has_time);

  [[nodiscard]] const std::vector<Sample>& samples() const { return samples_; }

 private:
  kilnfft::Problem draw_problem();
  void time(const workloads::Exercise& exercise, double bytes, bool is_typical,
            const kilnfft::detail::CostModel& model);
  void time(const kilnfft::Problem& problem, const kilnfft::detail::Strategy& strategy,
            const kilnfft::detail::CostModel& model, double weight);

  Track track_;
  std::mt19937_64 random_;
  std::vector<Sample> samples_;
};

}  // namespace perf
