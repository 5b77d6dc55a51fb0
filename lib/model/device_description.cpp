#include "lib/model/device_description.hpp"

namespace kilnfft::detail {

const DeviceDescription& h200() {
  static const DeviceDescription card{.name = "NVIDIA H200",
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

const DeviceDescription& a100() {
  static const DeviceDescription card{.name = "NVIDIA A100",
                                      .compute_capability = 80,
                                      .multiprocessors = 108,
                                      .threads_per_multiprocessor = 2048,
                                      .blocks_per_multiprocessor = 32,
                                      .shared_bytes_per_multiprocessor = 164 << 10,
                                      .shared_bytes_per_block = 163 << 10,
                                      .l2_bytes = 40 << 20,
                                      .clock_hertz = 1.41e9,
                                      .dram_bytes_per_second = 2.0e12,
                                      .fp32_to_fp64_ratio = 2};
  return card;
}

const DeviceDescription& rtx_5090() {
  static const DeviceDescription card{.name = "NVIDIA GeForce RTX 5090",
                                      .compute_capability = 120,
                                      .multiprocessors = 170,
                                      .threads_per_multiprocessor = 1536,
                                      .blocks_per_multiprocessor = 24,
                                      .shared_bytes_per_multiprocessor = 100 << 10,
                                      .shared_bytes_per_block = 99 << 10,
                                      .l2_bytes = 96 << 20,
                                      .clock_hertz = 2.41e9,
                                      .dram_bytes_per_second = 1.79e12,
                                      .fp32_to_fp64_ratio = 64};
  return card;
}

}  // namespace kilnfft::detail
