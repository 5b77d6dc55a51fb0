// One way to do one problem, and how long that takes.
#pragma once

#include <string>

#include "lib/search/predict.hpp"

namespace perf {

struct TimedPlan {
  std::string group;  // that it was drawn from
  kilnfft::Problem problem;
  kilnfft::detail::Strategy strategy;
  bool is_warm = false;
  double microseconds = 0;
  double weight = 1;  // in the fit

  [[nodiscard]] std::vector<kilnfft::detail::LaunchTraffic> launches(
      const kilnfft::detail::DeviceDescription& device) const {
    using namespace kilnfft::detail;
    return traffic_of(validate(problem), strategy, device, is_warm ? Warmth::warm : Warmth::cold);
  }
  [[nodiscard]] double predicted(const kilnfft::detail::CostModel& model) const {
    return predict(launches(model.device), model);
  }
};

}  // namespace perf
