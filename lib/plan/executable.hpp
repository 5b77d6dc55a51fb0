// One strategy for one problem, as launches. Running it decides nothing.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "lib/gpu/device.hpp"
#include "lib/passes/itinerary.hpp"
#include "lib/plan/bind.hpp"

namespace kilnfft::detail {

// It leaves the GPU alone until it is prepared, which it is when it must be.
class Executable {
 public:
  Executable(const Problem& problem, const Strategy& strategy, Device& device);

  // Loads its kernels, and finds or starts to build its tables.
  void prepare() const { (void)bound(); }
  [[nodiscard]] bool can_run_on(Stream stream) const;
  // Checks nothing. With a null workspace, it borrows one.
  void enqueue(const std::byte* input, std::byte* output, std::byte* workspace,
               Stream stream) const;

  [[nodiscard]] std::size_t workspace_bytes() const { return itinerary_.workspace_bytes(); }
  // Null until it is prepared.
  [[nodiscard]] const Tables* tables() const { return is_bound_ ? bound_.tables.get() : nullptr; }
  [[nodiscard]] std::string describe() const;

 private:
  // The itinerary's launches, in its order.
  struct Bound {
    std::vector<BoundLaunch> launches;
    std::shared_ptr<const Tables> tables;
  };

  const Bound& bound() const;
  void launch(const BoundLaunch& launch, std::byte* source, std::byte* target, std::byte* scratch,
              std::byte* counters, Stream stream) const;

  Device& device_;
  Itinerary itinerary_;
  mutable Bound bound_;
  mutable std::atomic<bool> is_bound_ = false;
};

}  // namespace kilnfft::detail
