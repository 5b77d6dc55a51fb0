// What choosing needs to know about a GPU.
#pragma once

#include <cstdint>
#include <string>

namespace kilnfft::detail {

inline constexpr int most_cluster_blocks = 8;

struct DeviceDescription {
  std::string name;
  int compute_capability = 0;  // as in 90
  int multiprocessors = 0;
  int threads_per_multiprocessor = 0;
  int blocks_per_multiprocessor = 0;
  int shared_bytes_per_multiprocessor = 0;
  int shared_bytes_per_block = 0;
  std::int64_t l2_bytes = 0;
  double clock_hertz = 0;
  double dram_bytes_per_second = 0;  // the peak; zero if the GPU does not say
  int fp32_to_fp64_ratio = 0;
  bool lacks_clusters = false;  // though its compute capability has them
  bool lacks_pools = false;
  bool lacks_machine_code = false;  // in this build

  [[nodiscard]] int max_cluster_blocks() const {
    return compute_capability >= 90 && !lacks_clusters ? most_cluster_blocks : 1;
  }
  bool operator==(const DeviceDescription&) const = default;
};

}  // namespace kilnfft::detail
