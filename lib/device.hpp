// The one seam between the runtime and a GPU. The tests put an emulator behind it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "kilnfft/kilnfft.hpp"
#include "lib/model/device_description.hpp"
#include "lib/model/kernel_spec.hpp"

namespace kilnfft::detail {

struct Grid {
  const KernelSpec* kernel = nullptr;
  std::uint32_t blocks = 0;
  int threads = 0;
  int shared_bytes = 0;
  int cluster_blocks = 1;
};

// Memory or a stream that gives itself back.
template <class T>
using Owned = std::unique_ptr<T, std::function<void(T*)>>;
using DeviceMemory = Owned<std::byte>;
using OwnedStream = Owned<CUstream_st>;

// Every call throws Error if it fails, leaves the thread's current GPU as it was, and may be made
// while any stream is being captured into a graph.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] virtual const DeviceDescription& description() const = 0;

  // Freeing this waits for all the GPU's work.
  virtual DeviceMemory allocate(std::size_t bytes) = 0;
  // This is allocated and freed in the stream's order.
  virtual DeviceMemory allocate_on(Stream stream, std::size_t bytes) = 0;
  [[nodiscard]] virtual bool can_access(const void* address, Stream stream) const = 0;

  // Either side may be pageable host memory, and such a source is free again on return.
  virtual void copy(void* target, const void* source, std::size_t bytes, Stream stream) = 0;
  virtual void fill(void* target, std::byte value, std::size_t bytes, Stream stream) = 0;

  // Loads a kernel, so that launching it can neither stall nor find it missing.
  virtual void prepare(const KernelSpec& kernel) = 0;
  virtual void launch(const Grid& grid, const void* arguments, Stream stream) = 0;

  // The stream does not synchronise with the default one.
  virtual OwnedStream create_stream() = 0;
  virtual void synchronise(Stream stream) = 0;
};

// The calling thread's current CUDA device, unless a substitute is set.
Device& current_device();

// For tests: null restores CUDA. Returns the previous substitute.
Device* substitute_device(Device* device);

}  // namespace kilnfft::detail
