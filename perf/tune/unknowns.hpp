// All that is fitted: the prices, and then each kernel's own factors and those of its radices.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "lib/gpu/registry.hpp"
#include "lib/search/predict.hpp"

namespace perf {

inline constexpr int price_count = kilnfft::detail::price_names.size();

// A view of one model.
class Unknowns {
 public:
  explicit Unknowns(kilnfft::detail::CostModel& model) {
    using namespace kilnfft::detail;
    for (const auto& [name, price] : price_names) all_.push_back({&(model.prices.*price), 0.2});
    for (const KernelSpec& kernel : registry()) {
      KernelFactors& factors = model.factors[index_of(kernel)];
      firsts_.push_back(size());
      all_.insert(all_.end(), {{&factors.work, 0.12},
                               {&factors.latency, 0.12},
                               {&factors.memory, 0.05},
                               {&factors.start, 0.2}});
      if (is_fixed(kernel.family)) continue;
      factors.stages.resize(max_radix + 1, {1, 1, 1});
      for (StageFactors& stage : factors.stages) {
        for (double& factor : stage) all_.push_back({&factor, 0.2});
      }
    }
  }

  [[nodiscard]] int size() const { return static_cast<int>(all_.size()); }
  [[nodiscard]] double& value(int i) const { return *all_[i].value; }
  // Of the prior for its logarithm.
  [[nodiscard]] double spread(int i) const { return all_[i].spread; }

  // Those beside the prices that the launches' time depends on.
  [[nodiscard]] std::set<int> factors_of(
      std::span<const kilnfft::detail::LaunchTraffic> launches) const {
    using namespace kilnfft::detail;
    constexpr int own_factors = 4;
    constexpr int places = std::tuple_size_v<StageFactors>;
    std::set<int> found;
    const auto add = [&](int first, int count) {
      for (int i = first; i < first + count; ++i) found.insert(i);
    };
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
    double spread;
  };
  std::vector<Unknown> all_;
  std::vector<int> firsts_;
};

}  // namespace perf
