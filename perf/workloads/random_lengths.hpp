// Seeded draws of lengths. They are the same on every platform.
#pragma once

#include <cstdint>
#include <vector>

namespace workloads {

enum class LengthClass : std::uint8_t {
  smooth,  // each smooth number in the range is equally likely
  prime,   // log-uniform
  any,     // log-uniform
};

struct Draw {
  LengthClass length_class = LengthClass::any;
  int count = 100;
  std::int64_t least = 2;
  std::int64_t most = 16384;
  int largest_prime = 13;  // of a smooth length
  std::uint64_t seed = 1;
};

// In increasing order. Throws std::invalid_argument if the range holds no such length.
std::vector<std::int64_t> random_lengths(const Draw& draw);

}  // namespace workloads
