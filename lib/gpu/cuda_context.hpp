// CUDA contexts, which the runtime API can neither tell apart nor enter without making one.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <cstdint>
#include <string>

namespace kilnfft::detail {

[[noreturn]] void fail(cudaError_t status, const std::string& task);

inline void check(cudaError_t status, const char* task) {
  if (status != cudaSuccess) fail(status, task);
}

// Without setting the runtime's last error, which is the user's.
bool has_completed(cudaEvent_t event);

class Context {
 public:
  // The one that owns what this thread would allocate on the GPU.
  static Context on(int ordinal);

  [[nodiscard]] int ordinal() const { return ordinal_; }
  // Never another's, even after cudaDeviceReset.
  [[nodiscard]] std::uint64_t identity() const { return identity_; }

  // Allocates a byte for good, by which to tell whether the context still exists. That also keeps
  // the driver's page of small allocations mapped.
  void drop_anchor();
  [[nodiscard]] bool is_alive() const;

 private:
  friend class Visit;

  [[nodiscard]] bool is_current() const;
  [[nodiscard]] bool has_green_part_current() const;

  int ordinal_ = 0;
  CUcontext handle_ = nullptr;
  unsigned long long identity_ = 0;
  CUdeviceptr anchor_ = 0;
  unsigned long long anchor_identity_ = 0;
};

// Makes a context current for one call, and lets that call go on beside a graph capture.
class Visit {
 public:
  // A green context shares its primary one's memory and code, but has its own default stream. So it
  // stays current, except to make something that may outlive it.
  enum class To : std::uint8_t { use, create };

  explicit Visit(const Context& context, To purpose = To::use);
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit();

 private:
  bool has_entered_ = false;
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

}  // namespace kilnfft::detail
