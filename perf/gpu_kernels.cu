#include <cstdint>

#include "perf/gpu_kernels.cuh"

namespace perf {
namespace {

constexpr int blocks = 2048;
constexpr int threads = 256;
constexpr std::size_t grid_threads = std::size_t{blocks} * threads;

__device__ std::size_t first_index() { return std::size_t{blockIdx.x} * threads + threadIdx.x; }

// SplitMix64 of the index.
template <class Real>
__global__ void fill(Real* values, std::size_t count) {
  for (std::size_t i = first_index(); i < count; i += grid_threads) {
    std::uint64_t bits = (i + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    values[i] = static_cast<Real>(static_cast<double>(bits ^ bits >> 31) * 0x1p-64 - 0.5);
  }
}

template <class Real>
__global__ void compare(const Real* a, const Real* b, std::size_t count, double* sums) {
  double noise = 0;
  double power = 0;
  for (std::size_t i = first_index(); i < count; i += grid_threads) {
    const double expected = b[i];
    noise += (a[i] - expected) * (a[i] - expected);
    power += expected * expected;
  }
  atomicAdd(sums, noise);
  atomicAdd(sums + 1, power);
}

__global__ void read(uint4* zeros, std::size_t count) {
  unsigned bits = 0;
  for (std::size_t i = first_index(); i < count; i += grid_threads) bits |= zeros[i].x;
  if (bits != 0) zeros->x = 0;  // never, but the compiler cannot know
}

}  // namespace

template <class Real>
void launch_fill(Real* values, std::size_t count) {
  fill<<<blocks, threads>>>(values, count);
}

template <class Real>
void launch_compare(const Real* a, const Real* b, std::size_t count, double* sums) {
  compare<<<blocks, threads>>>(a, b, count, sums);
}

void launch_read(std::byte* zeros, std::size_t bytes) {
  read<<<blocks, threads>>>(reinterpret_cast<uint4*>(zeros), bytes / sizeof(uint4));
}

template void launch_fill(float*, std::size_t);
template void launch_fill(double*, std::size_t);
template void launch_compare(const float*, const float*, std::size_t, double*);
template void launch_compare(const double*, const double*, std::size_t, double*);

}  // namespace perf
