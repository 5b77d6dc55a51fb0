// The one cost that a plan's launches do not simply add up to. A launch fills a good part of the
// instruction cache with its kernel, if that is as large as an interpreter. A plan with two such
// therefore fetches all of its code again at every run, which can take longer than a short
// transform.
#pragma once

#include <algorithm>

#include "lib/model/kernel_spec.hpp"

namespace kilnfft::detail {

class Footprint {
 public:
  Footprint() = default;
  // Of one launch: the share of the cache that it takes, and the time to fetch its code.
  Footprint(const KernelSpec& kernel, double share, double microseconds)
      : kernels_{{&kernel, share}}, fetching_microseconds_(microseconds) {}

  // Returns the time that the two cost together, beyond what they cost apart.
  double add(const Footprint& other) {
    const double apart = microseconds() + other.microseconds();
    fetching_microseconds_ += other.fetching_microseconds_;
    for (const Use& use : other.kernels_) {
      Use* const same = std::ranges::find(kernels_, use.kernel, &Use::kernel);
      if (same != kernels_.end()) {
        same->share = std::max(same->share, use.share);
      } else if (kernels_.size() < most_kernels) {
        kernels_.push_back(use);
      }
    }
    return microseconds() - apart;
  }

  [[nodiscard]] bool holds(const KernelSpec& kernel) const {
    return std::ranges::find(kernels_, &kernel, &Use::kernel) != kernels_.end();
  }

  [[nodiscard]] double microseconds() const {
    double share = 0;
    for (const Use& use : kernels_) share += use.share;
    const double cube = share * share * share;
    return fetching_microseconds_ * cube * cube / (1 + cube * cube);
  }

 private:
  struct Use {
    const KernelSpec* kernel = nullptr;
    double share = 0;
  };
  static constexpr int most_kernels = 6;  // any more would find the cache full already

  SmallList<Use, most_kernels> kernels_;
  double fetching_microseconds_ = 0;
};

}  // namespace kilnfft::detail
