#include "lib/model/kernel/number_theory.hpp"

#include <algorithm>

namespace kilnfft::detail {

std::vector<std::int64_t> prime_factors(std::int64_t n) {
  std::vector<std::int64_t> factors;
  for (std::int64_t p = 2; p * p <= n; p += p == 2 ? 1 : 2) {
    for (; n % p == 0; n /= p) factors.push_back(p);
  }
  if (n > 1) factors.push_back(n);
  return factors;
}

bool is_prime(std::int64_t n) { return prime_factors(n).size() == 1; }

bool is_smooth(std::int64_t n, int largest_prime) {
  for (int p = 2; p <= largest_prime && n > 1; ++p) {
    while (n % p == 0) n /= p;
  }
  return n == 1;
}

std::vector<std::int64_t> smooth_numbers(std::int64_t low, std::int64_t high, int largest_prime) {
  std::vector<std::int64_t> numbers{1};
  for (int p = 2; p <= largest_prime; ++p) {
    if (!is_prime(p)) continue;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      if (numbers[i] <= high / p) numbers.push_back(numbers[i] * p);
    }
  }
  std::erase_if(numbers, [&](std::int64_t n) { return n < low || n > high; });
  std::ranges::sort(numbers);
  return numbers;
}

std::vector<std::int64_t> divisors(std::int64_t n) {
  std::vector<std::int64_t> found{1};
  std::int64_t previous = 0;
  std::size_t extended_from = 0;
  for (const std::int64_t p : prime_factors(n)) {
    // A repeated prime extends only the divisors that its last occurrence made.
    const std::size_t first = p == previous ? extended_from : 0;
    extended_from = found.size();
    for (std::size_t i = first; i < extended_from; ++i) found.push_back(found[i] * p);
    previous = p;
  }
  std::ranges::sort(found);
  return found;
}

std::vector<int> primitive_root_powers(int p) {
  for (std::int64_t g = 2;; ++g) {
    std::vector<int> powers{1};
    for (std::int64_t power = g; power != 1; power = power * g % p) {
      powers.push_back(static_cast<int>(power));
    }
    if (std::ssize(powers) == p - 1) return powers;
  }
}

}  // namespace kilnfft::detail
