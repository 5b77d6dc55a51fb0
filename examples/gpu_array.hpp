// A std::vector's twin on the GPU, for the examples.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <stdexcept>
#include <vector>

template <class T>
class GpuArray {
 public:
  explicit GpuArray(std::size_t size) : size_(size) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, size * sizeof(T)));
    memory_.reset(memory);
  }
  explicit GpuArray(const std::vector<T>& values) : GpuArray(values.size()) {
    check(cudaMemcpy(data(), values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
  }

  [[nodiscard]] void* data() const { return memory_.get(); }

  // Waits for the default stream.
  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(size_);
    check(cudaMemcpy(values.data(), data(), size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  static void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
  }

  std::size_t size_;
  std::unique_ptr<void, decltype(&cudaFree)> memory_{nullptr, &cudaFree};
};
