// The GPU for which schedules are ranked at build time.
#pragma once

#include "lib/model/kernel/device_description.hpp"

namespace genfft {

inline const kilnfft::detail::DeviceDescription& h200() {
  static const kilnfft::detail::DeviceDescription card{.name = "NVIDIA H200",
                                                       .compute_capability = 90,
                                                       .multiprocessors = 132,
                                                       .threads_per_multiprocessor = 2048,
                                                       .blocks_per_multiprocessor = 32,
                                                       .shared_bytes_per_multiprocessor = 228 << 10,
                                                       .shared_bytes_per_block = 227 << 10,
                                                       .l2_bytes = 60 << 20,
                                                       .clock_hertz = 1.98e9,
                                                       .dram_bytes_per_second = 4.8e12,
                                                       .fp32_to_fp64_ratio = 2};
  return card;
}

}  // namespace genfft
