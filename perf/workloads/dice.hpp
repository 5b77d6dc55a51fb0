// Seeded choices. Unlike the standard distributions, they are the same on every platform.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <stdexcept>

namespace workloads {

inline void check_count(int count) {
  if (count < 1 || count > 1'000'000) throw std::invalid_argument("the count must be 1 to 1000000");
}

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  std::int64_t below(std::uint64_t limit) { return static_cast<std::int64_t>(random_() % limit); }
  bool one_in(std::uint64_t count) { return below(count) == 0; }
  std::uint64_t seed() { return random_(); }
  // From 0 up to 1.
  double fraction() { return std::ldexp(static_cast<double>(random_() >> 11), -53); }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  std::int64_t log_uniform(std::int64_t least, std::int64_t most) {
    const double ratio = static_cast<double>(std::max(least, most)) / static_cast<double>(least);
    return std::llround(static_cast<double>(least) * std::pow(ratio, fraction()));
  }

 private:
  std::mt19937_64 random_;
};

}  // namespace workloads
