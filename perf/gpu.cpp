#include "perf/gpu.hpp"

#include <cuda_runtime_api.h>

#include <array>
#include <cmath>
#include <stdexcept>

#include "perf/gpu_kernels.cuh"

namespace perf {
namespace {

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

cudaDeviceProp properties() {
  int ordinal = 0;
  if (const cudaError_t status = cudaGetDevice(&ordinal); status != cudaSuccess) {
    throw std::runtime_error(std::string("there is no GPU to time: ") + cudaGetErrorString(status));
  }
  cudaDeviceProp found{};
  check(cudaGetDeviceProperties(&found, ordinal));
  return found;
}

struct Stopwatch {
  Stopwatch() {
    gpu_clear(zeros.get(), bytes);
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&stop));
  }

  std::size_t bytes = std::size_t{4} * properties().l2CacheSize;
  GpuMemory zeros = gpu_memory(bytes);
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
};

}  // namespace

std::string gpu_name() { return properties().name; }

GpuMemory gpu_memory(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return {static_cast<std::byte*>(memory), [](std::byte* owned) { cudaFree(owned); }};
}

void gpu_copy(std::byte* target, const std::byte* source, std::size_t bytes) {
  check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDeviceToDevice));
}

void gpu_clear(std::byte* target, std::size_t bytes) { check(cudaMemsetAsync(target, 0, bytes)); }

void fill_random(std::byte* target, std::size_t bytes, kilnfft::Precision precision) {
  launch_fill(target, bytes, precision);
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

double relative_difference(const std::byte* a, const std::byte* b, std::size_t bytes,
                           kilnfft::Precision precision) {
  std::array<double, 2> sums{};
  const GpuMemory device_sums = gpu_memory(sizeof sums);
  gpu_clear(device_sums.get(), sizeof sums);
  launch_compare(a, b, bytes, precision, reinterpret_cast<double*>(device_sums.get()));
  check(cudaGetLastError());
  check(cudaMemcpy(sums.data(), device_sums.get(), sizeof sums, cudaMemcpyDeviceToHost));
  return std::sqrt(sums[0] / sums[1]);
}

double cold_microseconds(const std::function<void()>& work) {
  static const Stopwatch watch;
  // On Hopper every fourth launch in a stream takes 0.9 us more if its arguments are long. With a
  // fixed number of launches a run, a series would be slow half the time or never.
  static unsigned calls = 0;
  for (unsigned skipped = ++calls % 4; skipped > 0; --skipped) launch_nothing();
  launch_read(watch.zeros.get(), watch.bytes);
  check(cudaEventRecord(watch.start));
  work();
  check(cudaEventRecord(watch.stop));
  check(cudaEventSynchronize(watch.stop));
  check(cudaGetLastError());
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, watch.start, watch.stop));
  return 1e3 * milliseconds;
}

}  // namespace perf
