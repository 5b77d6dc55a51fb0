// The benchmark's own use of the GPU: memory, random data, comparison and cold timing.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "kilnfft/problem.hpp"

namespace perf {

using GpuMemory = std::unique_ptr<std::byte, void (*)(std::byte*)>;

std::string gpu_name();
GpuMemory gpu_memory(std::size_t bytes);
void gpu_copy(std::byte* target, const std::byte* source, std::size_t bytes);
void gpu_clear(std::byte* target, std::size_t bytes);

// Uniform in [-0.5, 0.5).
void fill_random(std::byte* target, std::size_t bytes, kilnfft::Precision precision);

// The L2 norm of a - b over that of b.
double relative_difference(const std::byte* a, const std::byte* b, std::size_t bytes,
                           kilnfft::Precision precision);

// Evicts L2, then times what `work` enqueues on the default stream, with events.
double cold_microseconds(const std::function<void()>& work);

}  // namespace perf
