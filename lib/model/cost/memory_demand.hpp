// The part of the cost model that follows a tile's accesses to global memory, from a warp's
// request through L2 to DRAM.
#pragma once

#include "lib/model/cost/cost_table.hpp"
#include "lib/model/cost/traffic.hpp"

namespace kilnfft::detail {

constexpr double excess(double value, double base) { return value > base ? value - base : 0; }

// How a tile takes its elements from one array, or gives them to it.
struct Reach {
  Order order = Order::along;
  std::int64_t length = 1;  // of a lane
  std::int64_t lanes = 1;   // that are neighbours
  std::int64_t run = 1;     // the elements of a lane that neighbouring threads take, along it
  bool is_shifted = false;  // by one element, as a real transform's pairs are
};

// For each byte that is wanted.
struct MemoryDemand {
  double load_store = 0;  // in cycles; the others are in bytes
  double l1 = 0;
  double l2 = 0;
  double dram = 0;  // if it goes there at all
};

MemoryDemand load_demand(const ArrayTraffic& array, const Reach& reach, const Prices& prices);
MemoryDemand store_demand(const ArrayTraffic& array, const Reach& reach, bool is_in_place,
                          const Prices& prices);

// The share of its reads that L2 has lost, when so many bytes compete for it.
double missed_share(double live_bytes, const DeviceDescription& device, const Prices& prices);
double missed_share(const LiveBytes& live, const DeviceDescription& device, const Prices& prices);
// The share of its writes that must reach DRAM before a launch can end.
double evicted_share(const LiveBytes& live, const DeviceDescription& device, const Prices& prices);

}  // namespace kilnfft::detail
