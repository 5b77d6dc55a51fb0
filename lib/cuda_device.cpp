// The seam's real side: the CUDA runtime.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "lib/device.hpp"
#include "lib/entry_points.hpp"
#include "lib/registry.hpp"

namespace kilnfft::detail {
namespace {

ErrorCode code_of(cudaError_t status) {
  switch (status) {
    case cudaErrorMemoryAllocation: return ErrorCode::out_of_memory;
    case cudaErrorNoDevice:
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary: return ErrorCode::no_device;
    default: return ErrorCode::device_failure;
  }
}

[[noreturn]] void fail(cudaError_t status, const std::string& task) {
  cudaGetLastError();  // the exception reports it; the caller's next check should not
  throw Error(code_of(status), "cannot " + task + ": " + cudaGetErrorString(status));
}

void check(cudaError_t status, const char* task) {
  if (status != cudaSuccess) fail(status, task);
}

void check_allocation(cudaError_t status, std::size_t bytes) {
  if (status != cudaSuccess)
    fail(status, "allocate " + std::to_string(bytes) + " bytes on the GPU");
}

// Makes a GPU current for one call, and lets that call go on beside a graph capture.
class Visit {
 public:
  explicit Visit(int ordinal) : ordinal_(ordinal), previous_(ordinal) {
    cudaGetDevice(&previous_);
    if (previous_ != ordinal_) cudaSetDevice(ordinal_);
    cudaThreadExchangeStreamCaptureMode(&mode_);
  }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit() {
    cudaThreadExchangeStreamCaptureMode(&mode_);
    if (previous_ != ordinal_) cudaSetDevice(previous_);
  }

 private:
  int ordinal_;
  int previous_;
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

int attribute(int ordinal, cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, ordinal), "query the GPU");
  return value;
}

// Nothing if the build has no code for the current GPU.
std::optional<cudaFuncAttributes> load(const KernelSpec& kernel) {
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, entry_point(kernel));
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
    cudaGetLastError();
    return {};
  }
  check(status, "load a kernel");
  return attributes;
}

DeviceDescription describe(int ordinal) {
  const Visit visit(ordinal);
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal), "query the GPU");
  const double transfers_per_second = 2e3 * attribute(ordinal, cudaDevAttrMemoryClockRate);
  return {
      .name = properties.name,
      .compute_capability = 10 * properties.major + properties.minor,
      .multiprocessors = properties.multiProcessorCount,
      .threads_per_multiprocessor = properties.maxThreadsPerMultiProcessor,
      .blocks_per_multiprocessor = properties.maxBlocksPerMultiProcessor,
      .shared_bytes_per_multiprocessor = static_cast<int>(properties.sharedMemPerMultiprocessor),
      .shared_bytes_per_block = static_cast<int>(properties.sharedMemPerBlockOptin),
      .l2_bytes = properties.l2CacheSize,
      .clock_hertz = 1e3 * attribute(ordinal, cudaDevAttrClockRate),
      .dram_bytes_per_second = transfers_per_second * properties.memoryBusWidth / 8,
      .fp32_to_fp64_ratio = attribute(ordinal, cudaDevAttrSingleToDoublePrecisionPerfRatio),
      .lacks_machine_code = !load(registry().back())};
}

// The default pool returns its memory at every synchronisation, and the next execution would pay
// to map it again.
cudaMemPool_t create_pool(int ordinal) {
  const Visit visit(ordinal);
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, ordinal};
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "create a memory pool");
  std::uint64_t kept_bytes = std::uint64_t{256} << 20;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes),
        "configure a memory pool");
  return pool;
}

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int ordinal)
      : ordinal_(ordinal),
        description_(describe(ordinal)),
        reads_host_memory_(attribute(ordinal, cudaDevAttrPageableMemoryAccess) != 0),
        pool_(create_pool(ordinal)),
        anchor_(CudaDevice::allocate(1)) {}

  [[nodiscard]] const DeviceDescription& description() const override { return description_; }

  DeviceMemory allocate(std::size_t bytes) override {
    const Visit visit(ordinal_);
    void* memory = nullptr;
    check_allocation(cudaMalloc(&memory, bytes), bytes);
    return {static_cast<std::byte*>(memory), [ordinal = ordinal_](std::byte* owned) {
              const Visit again(ordinal);
              cudaFree(owned);
            }};
  }

  DeviceMemory allocate_on(Stream stream, std::size_t bytes) override {
    const Visit visit(ordinal_);
    void* memory = nullptr;
    check_allocation(cudaMallocFromPoolAsync(&memory, bytes, pool_, stream), bytes);
    return {static_cast<std::byte*>(memory), [ordinal = ordinal_, stream](std::byte* owned) {
              const Visit again(ordinal);
              cudaFreeAsync(owned, stream);
            }};
  }

  [[nodiscard]] bool can_access(const void* address, Stream stream) const override {
    const Visit visit(ordinal_);
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, address), "look up a pointer");
    // Another GPU's memory has no address here without peer access.
    if (attributes.type != cudaMemoryTypeUnregistered) return attributes.devicePointer != nullptr;
    if (reads_host_memory_) return true;
    // Memory that a graph will allocate does not exist yet.
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    check(cudaStreamIsCapturing(stream, &capture), "query a stream");
    return capture != cudaStreamCaptureStatusNone;
  }

  void copy(void* target, const void* source, std::size_t bytes, Stream stream) override {
    const Visit visit(ordinal_);
    check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, stream), "copy memory");
  }

  void copy_rows(PitchedMemory target, PitchedMemory source, std::size_t width, std::size_t rows,
                 Stream stream) override {
    const Visit visit(ordinal_);
    // A strided copy's pitch has only 31 bits, but rows that far apart are few.
    const bool is_one_run = rows == 1 || (target.pitch == width && source.pitch == width);
    if (is_one_run || std::max(target.pitch, source.pitch) > INT32_MAX) {
      for (std::size_t row = 0; row < (is_one_run ? 1 : rows); ++row) {
        copy(target.start + row * target.pitch, source.start + row * source.pitch,
             is_one_run ? rows * width : width, stream);
      }
    } else if (target.device == nullptr || source.device == nullptr) {
      check(cudaMemcpy2DAsync(target.start, target.pitch, source.start, source.pitch, width, rows,
                              cudaMemcpyDefault, stream),
            "copy memory");
    } else {
      const cudaMemcpy3DPeerParms rectangle{.srcPtr = {source.start, source.pitch, width, rows},
                                            .srcDevice = ordinal_of(*source.device),
                                            .dstPtr = {target.start, target.pitch, width, rows},
                                            .dstDevice = ordinal_of(*target.device),
                                            .extent = {width, rows, 1}};
      check(cudaMemcpy3DPeerAsync(&rectangle, stream), "copy between GPUs");
    }
  }

  // If this fails, or was done before, copies still work.
  void connect(const Device& peer) override {
    const Visit visit(ordinal_);
    if (&peer != this && cudaDeviceEnablePeerAccess(ordinal_of(peer), 0) != cudaSuccess)
      cudaGetLastError();
  }

  void fill(void* target, std::byte value, std::size_t bytes, Stream stream) override {
    const Visit visit(ordinal_);
    check(cudaMemsetAsync(target, static_cast<int>(value), bytes, stream), "fill memory");
  }

  void prepare(const KernelSpec& kernel) override {
    const Visit visit(ordinal_);
    const std::optional<cudaFuncAttributes> attributes = load(kernel);
    if (!attributes) {
      throw Error(ErrorCode::unsupported_device,
                  "kilnFFT was not built for the " + description_.name +
                      ": configure it with -Darchitectures=" +
                      std::to_string(description_.compute_capability));
    }
    kernels_wait_ = attributes->ptxVersion >= 90;
    const int dynamic_bytes =
        description_.shared_bytes_per_block - static_cast<int>(attributes->sharedSizeBytes);
    check(cudaFuncSetAttribute(entry_point(kernel), cudaFuncAttributeMaxDynamicSharedMemorySize,
                               dynamic_bytes),
          "give a kernel its shared memory");
  }

  void launch(const Grid& grid, const void* arguments, Stream stream) override {
    const Visit visit(ordinal_);
    void* parameters[] = {const_cast<void*>(arguments)};
    SmallList<cudaLaunchAttribute, 3> attributes;
    if (grid.shared_percent > 0) {
      attributes.push_back({.id = cudaLaunchAttributePreferredSharedMemoryCarveout,
                            .val = {.sharedMemCarveout = unsigned(grid.shared_percent)}});
    }
    if (kernels_wait_) {
      attributes.push_back({.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                            .val = {.programmaticStreamSerializationAllowed = 1}});
    }
    if (grid.cluster_blocks > 1) {
      attributes.push_back({.id = cudaLaunchAttributeClusterDimension,
                            .val = {.clusterDim = {unsigned(grid.cluster_blocks), 1, 1}}});
    }
    const cudaLaunchConfig_t configuration{.gridDim = dim3(grid.blocks),
                                           .blockDim = dim3(grid.threads),
                                           .dynamicSmemBytes = std::size_t(grid.shared_bytes),
                                           .stream = stream,
                                           .attrs = attributes.begin(),
                                           .numAttrs = unsigned(attributes.size())};
    check(cudaLaunchKernelExC(&configuration, entry_point(*grid.kernel), parameters),
          "launch a kernel");
  }

  OwnedStream create_stream() override {
    const Visit visit(ordinal_);
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    return {stream, [](cudaStream_t owned) { cudaStreamDestroy(owned); }};
  }

  void synchronise(Stream stream) override {
    const Visit visit(ordinal_);
    check(cudaStreamSynchronize(stream), "finish a stream's work");
  }

  OwnedEvent create_event() override {
    const Visit visit(ordinal_);
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
    return {event, [](cudaEvent_t owned) { cudaEventDestroy(owned); }};
  }

  void record(Event event, Stream stream) override {
    const Visit visit(ordinal_);
    check(cudaEventRecord(event, stream), "record an event");
  }

  void await(Event event, Stream stream) override {
    const Visit visit(ordinal_);
    check(cudaStreamWaitEvent(stream, event), "wait for an event");
  }

 private:
  static int ordinal_of(const Device& device) {
    return dynamic_cast<const CudaDevice&>(device).ordinal_;
  }

  int ordinal_;
  DeviceDescription description_;
  bool reads_host_memory_;
  cudaMemPool_t pool_;
  // Keeps the driver's page of small allocations mapped, which else costs each plan 0.1 ms.
  DeviceMemory anchor_;
  // Whether they begin by waiting for the kernel before them, and so may be started early.
  std::atomic<bool> kernels_wait_ = false;
};

std::vector<Device*>& substitutes() {
  static auto& devices = *new std::vector<Device*>;
  return devices;
}

}  // namespace

int device_count() {
  auto count = static_cast<int>(substitutes().size());
  if (count == 0) check(cudaGetDeviceCount(&count), "find a GPU");
  return count;
}

Device& device_at(int ordinal) {
  if (!substitutes().empty()) return *substitutes().at(ordinal);
  // Never destroyed: a user's static plan may outlive this file's statics.
  static auto& devices = *new std::map<int, CudaDevice>;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  return devices.try_emplace(ordinal, ordinal).first->second;
}

Device& current_device() {
  int ordinal = 0;
  if (substitutes().empty()) check(cudaGetDevice(&ordinal), "find a GPU");
  return device_at(ordinal);
}

std::vector<Device*> substitute_devices(std::vector<Device*> devices) {
  return std::exchange(substitutes(), std::move(devices));
}

}  // namespace kilnfft::detail
