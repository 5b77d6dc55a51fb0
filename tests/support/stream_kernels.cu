#include "tests/support/stream_kernels.hpp"

namespace support {
namespace {

__global__ void hog(long long most_cycles) {
  const long long end = clock64() + most_cycles / (1 + blockIdx.x % 7);
  while (clock64() < end) {
  }
}

__global__ void compare(const unsigned* a, const unsigned* b, std::size_t words, unsigned* count) {
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < words; i += threads) {
    if (a[i] != b[i]) atomicAdd(count, 1);
  }
}

}  // namespace

void count_differences(const void* a, const void* b, std::size_t bytes, void* count,
                       kilnfft::Stream stream) {
  compare<<<2048, 256, 0, stream>>>(static_cast<const unsigned*>(a),
                                    static_cast<const unsigned*>(b), bytes / sizeof(unsigned),
                                    static_cast<unsigned*>(count));
}

void hog_gpu(int blocks, long long most_cycles, kilnfft::Stream stream) {
  hog<<<blocks, 672, 48 << 10, stream>>>(most_cycles);
}

}  // namespace support
