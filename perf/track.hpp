// Times strategies that the planner need not have chosen, all on the same buffers.
#pragma once

#include <cstdint>
#include <optional>

#include "lib/passes/recipe.hpp"
#include "perf/gpu.hpp"

namespace perf {

class Track {
 public:
  // Of a large batch's input. Its buffers have room to spare for padding.
  static constexpr std::int64_t batch_bytes = std::int64_t{512} << 20;

  Track();

  // The median of so many cold runs, or of replays of a warm loop; nothing if the problem or its
  // workspace does not fit.
  [[nodiscard]] std::optional<double> microseconds(const kilnfft::Problem& problem,
                                                   const kilnfft::detail::Strategy& strategy,
                                                   int repeats) const;
  [[nodiscard]] std::optional<double> warm_microseconds(const kilnfft::Problem& problem,
                                                        const kilnfft::detail::Strategy& strategy,
                                                        int replays) const;

 private:
  using Call = std::function<void(kilnfft::Stream)>;

  // Empty if it does not fit.
  [[nodiscard]] Call call_of(const kilnfft::Problem& problem,
                             const kilnfft::detail::Strategy& strategy) const;

  static constexpr std::int64_t buffer_bytes = 2 * batch_bytes;

  GpuMemory input_ = gpu_memory(buffer_bytes);
  GpuMemory output_ = gpu_memory(buffer_bytes);
  GpuMemory workspace_ = gpu_memory(buffer_bytes);
};

}  // namespace perf
