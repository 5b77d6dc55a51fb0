// Chooses the kernel and block schedule for one pass, or for two that share a launch.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "codelets/device/arguments.hpp"
#include "lib/pass_request.hpp"
#include "lib/recipe.hpp"

namespace kilnfft::detail {

inline constexpr double never = std::numeric_limits<double>::infinity();

// A column tile needs several lanes, so its transforms cannot be much longer than this.
inline constexpr std::int64_t longest_column = 4096;
inline constexpr int most_passes = device::max_filter_digits;

struct Choice {
  Leaf leaf;
  Demand demand;
  double microseconds = never;
};

struct FusedChoice {
  Leaf producer;
  Leaf consumer;
  double microseconds = never;
};

// The registry's kernels of one family and precision, by increasing points().
std::span<const KernelSpec> kernels_of(Family family, Precision precision);

class LeafChooser {
 public:
  LeafChooser(Precision precision, const DeviceDescription& device);

  [[nodiscard]] const DeviceDescription& device() const { return model_.device(); }
  [[nodiscard]] bool can_do_directly(std::int64_t length);

  // A DFT by codelets alone.
  [[nodiscard]] Choice direct(const PassRequest& request);
  [[nodiscard]] Choice direct_by_interpreter(const PassRequest& request);
  // By Rader's or Bluestein's algorithm.
  [[nodiscard]] Choice by_convolution(const PassRequest& request);
  // By a fixed kernel of `family`, or else by an interpreter.
  [[nodiscard]] FusedChoice fused(Family family, const PassRequest& producer,
                                  const PassRequest& consumer, std::int64_t unit_bytes);
  [[nodiscard]] FusedChoice clustered(const PassRequest& rows) const;
  // For a task that is only a split or a merge.
  [[nodiscard]] Choice exchange(const Task& task) const;

  // The best schedule like `outline` for the interpreters of a family.
  [[nodiscard]] Choice interpreted(Family family, const Schedule& outline, std::int64_t length,
                                   const PassRequest& request);
  // A fixed kernel's own schedule.
  [[nodiscard]] Choice fixed(const KernelSpec& kernel, const Schedule& schedule,
                             const PassRequest& request) const;

 private:
  Choice interpreted_by(const KernelSpec& kernel, Schedule outline, std::int64_t length,
                        const PassRequest& request);
  const std::vector<Radices>& radices_for(const KernelSpec& kernel, const Schedule& outline,
                                          std::int64_t length);

  Precision precision_;
  CostModel model_;
  std::map<std::tuple<const KernelSpec*, std::int64_t, Flow, Step, Step>, std::vector<Radices>>
      radices_;
};

}  // namespace kilnfft::detail
