// Division by a run-time constant as one multiplication. The host prepares, the device divides.
#pragma once

#include <bit>
#include <cstdint>

#ifdef __CUDACC__
#define KILNFFT_EVERYWHERE __host__ __device__ __forceinline__ constexpr
#else
#define KILNFFT_EVERYWHERE constexpr
#endif

namespace kilnfft::device {

KILNFFT_EVERYWHERE std::uint32_t high_product(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32);
}

// Has Divisor's interface, for a value that the compiler can see and divide by in its own way.
class Constant {
 public:
  constexpr Constant() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): generated kernels write divisors as numbers
  KILNFFT_EVERYWHERE Constant(std::uint32_t value) : value_(value) {}

  [[nodiscard]] KILNFFT_EVERYWHERE std::uint32_t value() const { return value_; }
  friend KILNFFT_EVERYWHERE std::uint32_t operator/(std::uint32_t dividend, Constant divisor) {
    return dividend / divisor.value_;
  }

 private:
  std::uint32_t value_ = 1;
};

// For indices inside a tile: exact while dividend and divisor are both below 2^16.
class Divisor {
 public:
  constexpr Divisor() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): interchangeable with Constant
  KILNFFT_EVERYWHERE Divisor(std::uint32_t value) : value_(value), reciprocal_(~0U / value) {}

  [[nodiscard]] KILNFFT_EVERYWHERE std::uint32_t value() const { return value_; }
  friend KILNFFT_EVERYWHERE std::uint32_t operator/(std::uint32_t dividend, Divisor divisor) {
    return high_product(dividend + 1, divisor.reciprocal_);
  }

 private:
  std::uint32_t value_ = 1;
  std::uint32_t reciprocal_ = ~0U;
};

// For indices of tiles: exact while dividend and divisor are both below 2^31.
class WideDivisor {
 public:
  constexpr WideDivisor() = default;
  constexpr explicit WideDivisor(std::uint32_t value)
      : value_(value),
        shift_(std::bit_width(value - 1)),
        multiplier_(static_cast<std::uint32_t>((std::uint64_t{1} << (32 + shift_)) / value + 1)) {}

  [[nodiscard]] KILNFFT_EVERYWHERE std::uint32_t value() const { return value_; }
  friend KILNFFT_EVERYWHERE std::uint32_t operator/(std::uint32_t dividend, WideDivisor divisor) {
    return (high_product(dividend, divisor.multiplier_) + dividend) >> divisor.shift_;
  }

 private:
  std::uint32_t value_ = 1;
  std::uint32_t shift_ = 0;
  std::uint32_t multiplier_ = 1;
};

}  // namespace kilnfft::device
