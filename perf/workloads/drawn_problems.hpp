// Seeded draws from the classes of perf/drawn_cold.csv and perf/drawn_warm.csv.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "perf/workloads/workload.hpp"

namespace workloads {

// What a problem's samples fill. Between these, it is log-uniform.
struct Sizes {
  std::int64_t least_bytes = 0;
  std::int64_t most_bytes = 0;

  static constexpr Sizes cold(std::int64_t bytes = std::int64_t{256} << 20) {
    return {bytes, bytes};
  }
  static constexpr Sizes warm(std::int64_t most = 32 << 20) { return {(most + 511) / 512, most}; }
};

std::vector<std::string> drawn_groups();

// They are shared evenly among these groups, or among all if none is named, and a group's problems
// do not depend on the other groups. Only where a group has no transform so small does one exceed
// the sizes. Throws std::invalid_argument if a number is out of range or a group unknown.
std::vector<Workload> drawn_problems(int count, Sizes sizes, std::uint64_t seed,
                                     const std::vector<std::string>& groups = {});

}  // namespace workloads
