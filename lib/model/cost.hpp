// Predicts how long a pass takes. genfft and the planner both choose by this and by nothing else.
//
// A tile makes demands on five things: instruction issue, the load/store unit, the memory system,
// room in L1 for its loads in flight, and time itself, as a chain of latencies that only other
// resident blocks can hide. The pass runs at the pace of a soft maximum of the five.
#pragma once

#include <cstdint>
#include <span>

#include "lib/model/device_description.hpp"
#include "lib/model/kernel_spec.hpp"

namespace kilnfft::detail {

// How a pass meets global memory.
struct Traffic {
  std::int64_t transforms = 1;
  std::int64_t lanes = 1;   // how many of them are neighbours that can share a tile
  std::int64_t length = 1;  // elements that each reads and writes, leaving out any padding
  // Elements from the start of one run of neighbours to the next; their factors of two say how
  // well the runs are aligned.
  std::int64_t input_pitch = 1;
  std::int64_t output_pitch = 1;
  bool in_columns = false;
  bool is_in_l2 = false;  // most of its data, from one launch to the next
  Format input_format;
  Format output_format;
};

// The longest stretch of interleaved columns that is fetched into L2 ahead of the tiles.
inline std::int64_t prefetch_window(const DeviceDescription& device) { return device.l2_bytes / 7; }

// Cycles of one multiprocessor for all of a pass's tiles.
struct Demand {
  double tiles = 0;
  double issue = 0;
  double load_store = 0;
  double memory = 0;
  double latency = 0;
  double line_bytes = 0;  // of L1 that its loads occupy
  int shared_bytes = 0;   // of one tile
  double cold_start = 0;  // once a launch, for code and tables to come from DRAM
};

class CostModel {
 public:
  // `instructions` holds each radix's codelet's.
  CostModel(const DeviceDescription& device, std::span<const int> instructions)
      : device_(device), instructions_(instructions) {}

  [[nodiscard]] const DeviceDescription& device() const { return device_; }
  [[nodiscard]] Demand demand(const KernelSpec& kernel, const Schedule& schedule,
                              const Traffic& traffic) const;

  // Of one launch; infinite if its block does not fit the device.
  [[nodiscard]] double microseconds(const KernelSpec& kernel, int threads,
                                    const Demand& demand) const;

  // Two passes in one launch, with `unit_bytes` passing through L2 at a time.
  [[nodiscard]] double fused_microseconds(const KernelSpec& kernel, int threads,
                                          const Demand& producer, const Demand& consumer,
                                          std::int64_t unit_bytes) const;

  // Of a cluster kernel's launch on contiguous rows; infinite if the device has no such clusters.
  [[nodiscard]] double cluster_microseconds(const KernelSpec& kernel, std::int64_t rows) const;

  // What no recipe of two or more passes, each moving `bytes`, can beat.
  static double least_microseconds(const DeviceDescription& device, double bytes, int passes);

 private:
  const DeviceDescription& device_;
  std::span<const int> instructions_;
};

}  // namespace kilnfft::detail
