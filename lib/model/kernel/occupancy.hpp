// How many blocks share a multiprocessor.
#pragma once

#include <algorithm>

#include "lib/model/kernel/device_description.hpp"
#include "lib/model/kernel/number_theory.hpp"

namespace kilnfft::detail {

inline constexpr int warp_size = 32;

// A kernel may declare this much shared memory of its own, beside its tile.
inline constexpr int static_shared_bytes = 128;
// And the driver takes this much for each block.
inline constexpr int reserved_shared_bytes = 1024;
// Shared memory is taken from L1 in such steps.
inline constexpr int carve_out_step = 32 << 10;

// All that a block takes of its multiprocessor's shared memory.
constexpr int occupied_bytes(int tile_bytes) {
  return round_up(tile_bytes + static_shared_bytes, 128) + reserved_shared_bytes;
}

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
  const int occupied = occupied_bytes(tile_bytes);
  if (occupied > device.shared_bytes_per_block + reserved_shared_bytes) return 0;
  return std::min({device.blocks_per_multiprocessor, device.threads_per_multiprocessor / threads,
                   resident_warps(registers) / (threads / warp_size),
                   device.shared_bytes_per_multiprocessor / occupied});
}

// How far a tile that fits can grow before that costs a resident block, or the last steps of L1.
inline int free_growth_limit(const DeviceDescription& device, int threads, int registers,
                             int tile_bytes) {
  const int blocks = std::max(resident_blocks(device, threads, registers, tile_bytes), 1);
  const int unused = device.shared_bytes_per_multiprocessor - blocks * occupied_bytes(tile_bytes);
  const int kept = std::clamp(unused / carve_out_step, 0, 2) * carve_out_step;
  const int each = (device.shared_bytes_per_multiprocessor - kept) / blocks / 128 * 128;
  return std::min(each - reserved_shared_bytes, device.shared_bytes_per_block) -
         static_shared_bytes;
}

}  // namespace kilnfft::detail
