// All that the cost model knows of one card, and its text form. docs/tuning.md has the format.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/kernel/device_description.hpp"

namespace kilnfft::detail {

// What kernels that do no arithmetic achieve.
struct Ceilings {
  double dram_bytes_per_second = 0;
  double l2_bytes_per_second = 0;
  double launch_microseconds = 0;       // between two events
  double next_launch_microseconds = 0;  // for each further one

  static Ceilings estimated_for(const DeviceDescription& device);
};

struct Prices {
#define KILNFFT_PRICE(name, value) double name = value;
#include "lib/model/cost/prices.inc"
#undef KILNFFT_PRICE
};

struct PriceName {
  std::string_view name;
  double Prices::* member;
};

inline constexpr std::array price_names{
#define KILNFFT_PRICE(name, value) PriceName{#name, &Prices::name},
#include "lib/model/cost/prices.inc"
#undef KILNFFT_PRICE
};

// Whatever a table holds within these limits, a predicted time is finite and positive.
inline constexpr double least_price = 1e-6;
inline constexpr double greatest_price = 1e6;

// For the first stage of a tile, an inner one and the last; in a convolution, for one that
// descends, pivots or ascends.
using StageFactors = std::array<double, 3>;

// One kernel's times, as multiples of the static estimate.
struct KernelFactors {
  double work = 1;                   // in the multiprocessor
  double latency = 1;                // of a tile
  double memory = 1;                 // in L2 and DRAM
  double start = 1;                  // once a launch
  std::vector<StageFactors> stages;  // of an interpreter's instructions, indexed by radix

  // It must be larger than any before.
  void add_radix(int radix, const StageFactors& factors) {
    stages.resize(radix, {1, 1, 1});
    stages.push_back(factors);
  }
};

struct CostTable {
  DeviceDescription card;
  Ceilings ceilings = Ceilings::estimated_for(card);
  Prices prices;
  std::map<std::string, KernelFactors, std::less<>> kernels;  // by name

  [[nodiscard]] bool is_for(const DeviceDescription& device) const {
    return card.name == device.name && card.multiprocessors == device.multiprocessors;
  }
};

std::string to_string(const CostTable& table);

// These throw std::invalid_argument, naming the line, unless the table is whole and sound.
CostTable parse_cost_table(std::string_view text);
CostTable read_cost_table(const std::string& path);

}  // namespace kilnfft::detail
