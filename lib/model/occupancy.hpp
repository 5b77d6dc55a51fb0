// How many blocks share a multiprocessor.
#pragma once

#include <algorithm>

#include "lib/model/device_description.hpp"
#include "lib/model/number_theory.hpp"

namespace kilnfft::detail {

inline constexpr int warp_size = 32;

// A kernel may declare this much shared memory of its own, beside its tile.
inline constexpr int static_shared_bytes = 128;

// Each quarter of a multiprocessor deals 16384 registers to whole warps, eight a thread at a time.
constexpr int resident_warps(int registers) {
  return 4 * (16384 / (warp_size * round_up(registers, 8)));
}

constexpr int max_threads_for(int registers) {
  return std::min(1024, resident_warps(registers) * warp_size);
}

// Zero if such a block cannot run at all.
inline int resident_blocks(const DeviceDescription& device, int threads, int registers,
                           int tile_bytes) {
  constexpr int reserved_bytes = 1024;  // by the driver, for each block
  const int shared_bytes = round_up(tile_bytes + static_shared_bytes, 128);
  if (shared_bytes > device.shared_bytes_per_block) return 0;
  return std::min({device.blocks_per_multiprocessor, device.threads_per_multiprocessor / threads,
                   resident_warps(registers) / (threads / warp_size),
                   device.shared_bytes_per_multiprocessor / (shared_bytes + reserved_bytes)});
}

}  // namespace kilnfft::detail
