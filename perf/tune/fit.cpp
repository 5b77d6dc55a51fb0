// Damped Gauss-Newton on the logarithms of times and of unknowns. Every unknown has a normal prior,
// and a large error counts only linearly, so that a disturbed timing does little harm.
#include "perf/tune/fit.hpp"

#include <Eigen/Sparse>
#include <algorithm>
#include <cmath>
#include <future>
#include <set>
#include <thread>

#include "lib/gpu/registry.hpp"
#include "lib/plan/planner.hpp"
#include "lib/problem/validate.hpp"

namespace perf {
namespace {

using namespace kilnfft::detail;
using Vector = Eigen::VectorXd;
using Entries = std::vector<Eigen::Triplet<double>>;

constexpr int price_count = price_names.size();
constexpr int own_factors = 4;
constexpr int places = std::tuple_size_v<StageFactors>;

// All that is fitted: the prices, and then each kernel's own factors and those of its radices.
class Unknowns {
 public:
  explicit Unknowns(CostModel& model) {
    const auto add = [&](double& value, double prior, double spread) {
      all_.push_back({&value, std::log(prior), spread});
    };
    for (const auto& [name, price] : price_names) add(model.prices.*price, Prices{}.*price, 0.2);
    for (const KernelSpec& kernel : registry()) {
      KernelFactors& factors = model.factors[index_of(kernel)];
      firsts_.push_back(size());
      add(factors.work, 1, 0.12);
      add(factors.latency, 1, 0.12);
      add(factors.memory, 1, 0.05);
      add(factors.start, 1, 0.2);
      if (is_fixed(kernel.family)) continue;
      factors.stages.resize(max_radix + 1, {1, 1, 1});
      for (StageFactors& stage : factors.stages) {
        for (double& factor : stage) add(factor, 1, 0.2);
      }
    }
  }

  [[nodiscard]] int size() const { return static_cast<int>(all_.size()); }
  [[nodiscard]] double& value(int i) const { return *all_[i].value; }
  [[nodiscard]] double spread(int i) const { return all_[i].spread; }
  // From its prior, in spreads.
  [[nodiscard]] double deviation(int i) const {
    return (std::log(value(i)) - all_[i].log_prior) / spread(i);
  }

  // Those that the launches' time depends on.
  [[nodiscard]] std::set<int> of(std::span<const LaunchTraffic> launches) const {
    std::set<int> found;
    const auto add = [&](int first, int count) {
      for (int i = first; i < first + count; ++i) found.insert(i);
    };
    add(0, price_count);
    for (const LaunchTraffic& launch : launches) {
      for (const PassTraffic& pass : launch.passes) {
        const int own = firsts_[index_of(*pass.leaf.kernel)];
        add(own, own_factors);
        if (is_fixed(pass.leaf.kernel->family)) continue;
        for (const int radix : pass.leaf.schedule.radices)
          add(own + own_factors + places * radix, places);
      }
    }
    return found;
  }

 private:
  struct Unknown {
    double* value;
    double log_prior;
    double spread;
  };
  std::vector<Unknown> all_;
  std::vector<int> firsts_;
};

struct Observation {
  std::vector<LaunchTraffic> launches;
  double microseconds = 0;
  double weight = 1;

  // Of its logarithm: a share of the time, and a part of a launch.
  [[nodiscard]] double noise() const { return 0.025 + 0.25 / microseconds; }
  [[nodiscard]] double deviation(double time) const {
    return std::log(time / microseconds) / noise();
  }
};

// An error of up to about this many times the noise counts by its square.
constexpr double knee = 1;

double loss(CostModel& model, std::span<const Observation> observations) {
  const Unknowns unknowns(model);
  double sum = 0;
  for (int i = 0; i < unknowns.size(); ++i) sum += std::pow(unknowns.deviation(i), 2);
  for (const Observation& each : observations) {
    const double deviation = each.deviation(predict(each.launches, model));
    sum += each.weight * 2 * knee * (std::hypot(knee, deviation) - knee);
  }
  return sum;
}

// The weighted residuals and derivatives of every `stride`th observation, by finite differences.
Entries linearise(CostModel model, std::span<const Observation> observations, int first, int stride,
                  Vector& residuals) {
  constexpr double step = 1e-4;
  const Unknowns unknowns(model);
  Entries entries;
  for (int row = first; row < std::ssize(observations); row += stride) {
    const Observation& each = observations[row];
    const double total = predict(each.launches, model);
    const double weight = std::sqrt(each.weight * knee / std::hypot(knee, each.deviation(total)));
    residuals[row] = weight * each.deviation(total);
    for (const int i : unknowns.of(each.launches)) {
      const double value = std::exchange(unknowns.value(i), unknowns.value(i) * (1 + step));
      const double slope = (predict(each.launches, model) / total - 1) / step;
      unknowns.value(i) = value;
      if (slope != 0)
        entries.emplace_back(row, i, weight * slope * unknowns.spread(i) / each.noise());
    }
  }
  return entries;
}

// Returns the share by which the loss fell.
double improve(CostModel& model, std::span<const Observation> observations) {
  const Unknowns unknowns(model);
  const int threads = static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
  Vector residuals(observations.size());
  std::vector<std::future<Entries>> parts(threads);
  for (int thread = 0; thread < threads; ++thread) {
    parts[thread] = std::async(std::launch::async, linearise, model, observations, thread, threads,
                               std::ref(residuals));
  }
  Entries entries;
  for (auto& part : parts) std::ranges::move(part.get(), std::back_inserter(entries));
  Eigen::SparseMatrix<double> slopes(residuals.size(), unknowns.size());
  slopes.setFromTriplets(entries.begin(), entries.end());

  Vector gradient = slopes.transpose() * residuals;
  for (int i = 0; i < unknowns.size(); ++i) gradient[i] += unknowns.deviation(i);
  const Eigen::SparseMatrix<double> curvature = slopes.transpose() * slopes;
  Eigen::SparseMatrix<double> identity(unknowns.size(), unknowns.size());
  identity.setIdentity();

  const double before = loss(model, observations);
  for (const double damping : {1, 8, 64, 512, 4096}) {
    const Vector step =
        Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(curvature + damping * identity)
            .solve(gradient);
    CostModel moved = model;
    const Unknowns moving(moved);
    for (int i = 0; i < moving.size(); ++i) {
      const double ratio = std::exp(std::clamp(-step[i] * moving.spread(i), -0.5, 0.5));
      moving.value(i) = std::clamp(moving.value(i) * ratio, least_price, greatest_price);
    }
    if (const double after = loss(moved, observations); after < before) {
      model = moved;
      return 1 - after / before;
    }
  }
  return 0;
}

}  // namespace

std::vector<double> fit(CostModel& model, std::span<const Sample> samples,
                        const std::function<bool()>& has_time) {
  std::vector<Observation> observations;
  for (const auto& [problem, strategy, microseconds, weight] : samples) {
    observations.push_back(
        {traffic_of(validate(problem), strategy, model.device), microseconds, weight});
  }
  constexpr double settled = 1e-3;
  while (has_time() && improve(model, observations) > settled) {
  }
  std::vector<double> errors;
  errors.reserve(observations.size());
  for (const Observation& each : observations)
    errors.push_back(std::abs(predict(each.launches, model) / each.microseconds - 1));
  return errors;
}

}  // namespace perf
