#include "tests/emulator/emulated_device.hpp"

#include <cstring>
#include <mutex>

#include "codelets/device/arguments.hpp"
#include "lib/model/occupancy.hpp"
#include "lib/registry.hpp"

namespace kilnfft::device::emulated {
#define KILNFFT_ENTRY(name, Arguments) void name(const Arguments&);
#include "kernels.inc"
#undef KILNFFT_ENTRY
}  // namespace kilnfft::device::emulated

namespace emulator {
namespace {

using namespace kilnfft;
using namespace kilnfft::detail;

using EntryPoint = void (*)(const void*);

template <class Arguments, void (*Kernel)(const Arguments&)>
void enter(const void* arguments) {
  Kernel(*static_cast<const Arguments*>(arguments));
}

#define KILNFFT_ENTRY(name, Arguments) enter<device::Arguments, device::emulated::name>,
constexpr EntryPoint entry_points[] = {
#include "kernels.inc"
};
#undef KILNFFT_ENTRY

constexpr std::align_val_t alignment{256};

// One for all devices, as only one grid may run at a time.
std::mutex mutex;

void require(bool condition, const std::string& fault) {
  if (!condition) throw Error(ErrorCode::device_failure, "emulator: " + fault);
}

}  // namespace

EmulatedDevice::EmulatedDevice(DeviceDescription card) : card_(std::move(card)) {}

const DeviceDescription& EmulatedDevice::description() const { return card_; }

DeviceMemory EmulatedDevice::allocate(std::size_t bytes) {
  const std::scoped_lock lock(mutex);
  if (bytes > memory_bytes_ - allocated_bytes_) {
    throw Error(ErrorCode::out_of_memory,
                "cannot allocate " + std::to_string(bytes) + " bytes on the GPU: out of memory");
  }
  auto* memory = static_cast<std::byte*>(operator new(bytes, alignment));
  std::memset(memory, 0xff, bytes);
  allocations_.emplace(reinterpret_cast<std::uintptr_t>(memory), bytes);
  allocated_bytes_ += bytes;
  return {memory, [this, bytes](std::byte* owned) {
            const std::scoped_lock again(mutex);
            allocations_.erase(reinterpret_cast<std::uintptr_t>(owned));
            allocated_bytes_ -= bytes;
            operator delete(owned, alignment);
          }};
}

DeviceMemory EmulatedDevice::allocate_on(Stream /*stream*/, std::size_t bytes) {
  return allocate(bytes);
}

bool EmulatedDevice::can_access(const void* address, Stream /*stream*/) const {
  const std::scoped_lock lock(mutex);
  return contains(allocations_, address, 1);
}

void EmulatedDevice::copy(void* target, const void* source, std::size_t bytes, Stream stream) {
  check_own(stream);
  const std::scoped_lock lock(mutex);
  require(contains(allocations_, target, bytes) || contains(allocations_, source, bytes),
          "neither side of a copy is inside an allocation");
  std::memcpy(target, source, bytes);
}

void EmulatedDevice::copy_rows(PitchedMemory target, PitchedMemory source, std::size_t width,
                               std::size_t rows, Stream stream) {
  check_own(stream);
  const std::scoped_lock lock(mutex);
  for (const auto& [start, pitch, device] : {target, source}) {
    const auto* const owner = dynamic_cast<const EmulatedDevice*>(device);
    require(owner == nullptr || contains(owner->allocations_, start, (rows - 1) * pitch + width),
            "a side of a copy is not inside an allocation of its device");
  }
  for (std::size_t row = 0; row < rows; ++row) {
    std::memcpy(target.start + row * target.pitch, source.start + row * source.pitch, width);
  }
}

void EmulatedDevice::fill(void* target, std::byte value, std::size_t bytes, Stream stream) {
  check_own(stream);
  const std::scoped_lock lock(mutex);
  require(contains(allocations_, target, bytes), "a fill is not inside an allocation");
  std::memset(target, static_cast<int>(value), bytes);
}

void EmulatedDevice::prepare(const KernelSpec& kernel) {
  const std::scoped_lock lock(mutex);
  prepared_.insert(&kernel);
}

void EmulatedDevice::launch(const Grid& grid, const void* arguments, Stream stream) {
  check_own(stream);
  const std::scoped_lock lock(mutex);
  const KernelSpec& kernel = *grid.kernel;
  const std::string name = kernel.name();
  require(prepared_.contains(&kernel), name + " was not prepared");
  require(grid.blocks > 0 && grid.blocks <= INT32_MAX, name + " has an impossible grid");
  require(grid.threads > 0 && grid.threads <= kernel.max_threads() &&
              resident_blocks(card_, grid.threads, kernel.registers, grid.shared_bytes) > 0,
          name + " has a block that does not fit the " + card_.name);
  require(grid.cluster_blocks >= 1 && grid.cluster_blocks <= card_.max_cluster_blocks(),
          name + " has a cluster that does not fit the " + card_.name);
  const std::string fault =
      run_grid(grid, allocations_, [&] { entry_points[index_of(kernel)](arguments); });
  require(fault.empty(), name + ": " + fault);
}

// A stream or an event is only the address of its device.
OwnedStream EmulatedDevice::create_stream() {
  return {reinterpret_cast<Stream>(this), [](Stream /*stream*/) {}};
}

OwnedEvent EmulatedDevice::create_event() {
  return {reinterpret_cast<Event>(this), [](Event /*event*/) {}};
}

void EmulatedDevice::check_own(const void* stream_or_event) const {
  require(stream_or_event == nullptr || stream_or_event == this,
          "a stream or an event is another device's");
}

void EmulatedDevice::synchronise(Stream stream) { check_own(stream); }

void EmulatedDevice::record(Event event, Stream stream) {
  check_own(event);
  check_own(stream);
}

void EmulatedDevice::await(Event /*event*/, Stream stream) { check_own(stream); }

std::size_t EmulatedDevice::allocated_bytes() const {
  const std::scoped_lock lock(mutex);
  return allocated_bytes_;
}

}  // namespace emulator
