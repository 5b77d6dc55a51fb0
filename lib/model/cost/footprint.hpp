// The one cost that a plan's launches do not simply add up to. A launch fills a good part of the
// instruction cache with its kernel, if that is as large as an interpreter. A plan with two such
// therefore fetches all of its code again at every run, which can take longer than a short
// transform. Launches that run the same parts of one interpreter fetch them once.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "lib/model/kernel/kernel_spec.hpp"

namespace kilnfft::detail {

// Parts of an interpreter's code. It has a body for each radix in each of a stage's three places.
class Bodies {
 public:
  // What these do has a body too, in the first place or the last.
  static constexpr int staged_copy = 0;
  static constexpr int exchange = 1;

  // Returns whether it is new.
  bool insert(int place, int radix) {
    const std::uint64_t bit = std::uint64_t{1} << std::min(radix, 63);
    const bool is_new = (places_[place] & bit) == 0;
    places_[place] |= bit;
    return is_new;
  }

  friend Bodies operator|(Bodies a, const Bodies& b) {
    for (std::size_t i = 0; i < a.places_.size(); ++i) a.places_[i] |= b.places_[i];
    return a;
  }

  // In proportion to their instructions, roughly.
  [[nodiscard]] int size() const {
    constexpr int overhead = 6;
    int sum = 0;
    for (std::uint64_t radices : places_) {
      for (; radices != 0; radices &= radices - 1) sum += overhead + std::countr_zero(radices);
    }
    return sum;
  }

 private:
  std::array<std::uint64_t, 3> places_{};
};

class Footprint {
 public:
  Footprint() = default;
  // Of one launch: the shares of the cache that its kernel takes whichever bodies run, and that
  // those take; and the time to fetch them.
  Footprint(const KernelSpec& kernel, const Bodies& bodies, double kernel_share, double code_share,
            double microseconds)
      : share_(kernel_share + code_share), fetching_microseconds_(microseconds) {
    if (is_interpreter(kernel.family))
      interpreters_.push_back(
          {&kernel, bodies, bodies.size(), kernel_share, code_share, microseconds});
  }

  // Returns the time that the two cost together, beyond what they cost apart.
  double add(const Footprint& other) {
    const double apart = microseconds() + other.microseconds();
    share_ += other.share_;
    fetching_microseconds_ += other.fetching_microseconds_;
    for (const Use& use : other.interpreters_) {
      Use* const same = std::ranges::find(interpreters_, use.kernel, &Use::kernel);
      if (same != interpreters_.end()) {
        join(*same, use);
      } else if (interpreters_.size() < most_interpreters) {
        interpreters_.push_back(use);
      }
    }
    return microseconds() - apart;
  }

  [[nodiscard]] double cost_with(const Footprint& other) const {
    return share_ > 0 ? Footprint(*this).add(other) : 0;
  }

  [[nodiscard]] bool holds(const KernelSpec& interpreter) const {
    return std::ranges::find(interpreters_, &interpreter, &Use::kernel) != interpreters_.end();
  }

  [[nodiscard]] double microseconds() const {
    const double cube = share_ * share_ * share_;
    return fetching_microseconds_ * cube * cube / (1 + cube * cube);
  }

 private:
  // Summed over an interpreter's launches, as if they shared no body.
  struct Use {
    const KernelSpec* kernel = nullptr;
    Bodies bodies;
    int size = 0;
    double kernel_share = 0;
    double code_share = 0;
    double microseconds = 0;
  };
  static constexpr int most_interpreters = 4;  // any more would find the cache full already

  void count(const Use& use, int sign) {
    const double distinct = 1.0 * use.bodies.size() / use.size;
    share_ += sign * (use.kernel_share + distinct * use.code_share);
    fetching_microseconds_ += sign * distinct * use.microseconds;
  }

  void join(Use& earlier, const Use& later) {
    count(earlier, -1);
    count(later, -1);
    earlier.bodies = earlier.bodies | later.bodies;
    earlier.size += later.size;
    earlier.code_share += later.code_share;
    earlier.microseconds += later.microseconds;
    count(earlier, 1);
  }

  SmallList<Use, most_interpreters> interpreters_;
  double share_ = 0;
  double fetching_microseconds_ = 0;
};

}  // namespace kilnfft::detail
