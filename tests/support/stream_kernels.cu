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

__global__ void write_late(int* word, int value) {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
  for (const long long start = clock64(); clock64() - start < 200'000;) {
  }
  *word = value;
}

__global__ void read_early(const volatile int* word, int value, int* stale) {
  const int seen = *word;
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
  *stale += seen != value;
}

}  // namespace

void write_after_releasing(int* word, int value, kilnfft::Stream stream) {
  write_late<<<1, 1, 0, stream>>>(word, value);
}

void read_before_waiting(const int* word, int value, int* stale, kilnfft::Stream stream) {
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t configuration{dim3(1), dim3(1), 0, stream, &early, 1};
  cudaLaunchKernelEx(&configuration, read_early, word, value, stale);
}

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
