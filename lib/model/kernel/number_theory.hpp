// The arithmetic of lengths.
#pragma once

#include <cstdint>
#include <vector>

namespace kilnfft::detail {

template <class Integer>
constexpr Integer ceil_div(Integer a, Integer b) {
  return (a + b - 1) / b;
}

template <class Integer>
constexpr Integer round_up(Integer a, Integer multiple) {
  return ceil_div(a, multiple) * multiple;
}

// In increasing order, with repeats.
std::vector<std::int64_t> prime_factors(std::int64_t n);

bool is_prime(std::int64_t n);

// Whether no prime factor of n exceeds `largest_prime`.
bool is_smooth(std::int64_t n, int largest_prime);

// The smooth numbers from `low` to `high`, in increasing order.
std::vector<std::int64_t> smooth_numbers(std::int64_t low, std::int64_t high, int largest_prime);

// In increasing order, 1 and n included.
std::vector<std::int64_t> divisors(std::int64_t n);

// g^0 ... g^(p-2) modulo the odd prime p, for its least primitive root g.
std::vector<int> primitive_root_powers(int p);

}  // namespace kilnfft::detail
