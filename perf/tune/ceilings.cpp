#include "perf/tune/ceilings.hpp"

#include "perf/gpu.hpp"
#include "perf/gpu_kernels.cuh"
#include "perf/statistics.hpp"
#include "perf/track.hpp"

namespace perf {

kilnfft::detail::Ceilings measure_ceilings(const kilnfft::detail::DeviceDescription& device) {
  constexpr std::size_t bytes = Track::batch_bytes;
  const GpuMemory source = gpu_memory(bytes);
  const GpuMemory target = gpu_memory(bytes);
  fill_random(source.get(), bytes, kilnfft::Precision::f32);
  const auto time = [](const std::function<void()>& work) {
    return median_of(21, [&] { return cold_microseconds(work); });
  };
  const auto time_launches = [&](int count) {
    return time([count] {
      for (int i = 0; i < count; ++i) launch_nothing();
    });
  };

  constexpr int more_launches = 8;
  constexpr int laps = 200;
  const std::size_t resident_bytes = device.l2_bytes / 8;
  const double launch = time_launches(1);
  const double through_dram = time([&] { gpu_copy(target.get(), source.get(), bytes); });
  const double through_l2 =
      time([&] { launch_copies(target.get(), source.get(), resident_bytes, laps); });
  return {.dram_bytes_per_second = 2e6 * bytes / (through_dram - launch),
          .l2_bytes_per_second =
              2e6 * laps * static_cast<double>(resident_bytes) / (through_l2 - launch),
          .launch_microseconds = launch,
          .next_launch_microseconds = (time_launches(1 + more_launches) - launch) / more_launches};
}

}  // namespace perf
