// Chooses the kernel and block schedule for one launch: a pass, or two that are fused.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/search/interpreter_search.hpp"
#include "lib/search/shortlist.hpp"

namespace kilnfft::detail {

// A column tile needs several lanes, so its transforms cannot be much longer than this.
inline constexpr std::int64_t longest_column = 4096;
inline constexpr int most_passes = device::max_filter_digits;

// Padding costs workspace and accuracy, which a length with no larger prime need never pay.
inline constexpr int largest_unpadded_prime = 13;

// A probe tries a few schedules, and is seldom more than this much slower than the best.
inline constexpr double probe_slack = 1.15;
enum class Effort : std::uint8_t { probe, refine };

enum class Purpose : std::uint8_t {
  speed,
  // For a real array that is not aligned, which is rare enough to get by on probes.
  fallback,
  // A filter's transform runs once, while another plan is made. It must not need a filter or
  // workspace itself, and should load no kernel but the plain interpreter.
  filter,
};

// What a plan may rely on.
struct Means {
  bool clusters = true;
  bool workspace = true;
};

struct Choice {
  SmallList<Leaf, 2> leaves;
  double microseconds = never;
  Footprint footprint;
};

bool is_alike(const Choice& a, const Choice& b);

class LeafChooser {
 public:
  // Each of its shortlists has room for `count`.
  LeafChooser(Precision precision, const CostModel& model, Purpose purpose = Purpose::speed,
              std::size_t count = 1, Means means = {})
      : precision_(precision),
        model_(model),
        purpose_(purpose),
        count_(count),
        means_(means),
        ranking_(model) {}

  [[nodiscard]] const CostModel& model() const { return model_; }
  [[nodiscard]] Purpose purpose() const { return purpose_; }
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] Means means() const { return means_; }

  // From now on, uses no interpreter but this one, and if it is to work `alone`, no fixed kernel.
  void keep_to(const KernelSpec& interpreter, bool alone) {
    only_interpreter_ = &interpreter;
    has_fixed_kernels_ = !alone;
  }

  [[nodiscard]] bool keeps_to_one() const { return only_interpreter_ != nullptr; }

  [[nodiscard]] bool can_do_directly(std::int64_t length);
  // Empty if no kernel can do it. Leaves that are not sketches stay as they are. It prefers kernels
  // that get on with the footprint of the `earlier` launches, but its times leave those out.
  [[nodiscard]] Shortlist<Choice> choose(const LaunchRequest& launch, Effort effort,
                                         const Footprint& earlier = {});

 private:
  class Contest;
  class OnePass;
  class TwoPasses;

  Precision precision_;
  const CostModel& model_;
  Purpose purpose_;
  std::size_t count_;
  Means means_;
  RadixRanking ranking_;
  const KernelSpec* only_interpreter_ = nullptr;
  bool has_fixed_kernels_ = true;
};

}  // namespace kilnfft::detail
