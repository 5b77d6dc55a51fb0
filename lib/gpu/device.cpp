#include "lib/gpu/device.hpp"

#include <utility>

#include "lib/gpu/cuda_device.hpp"

namespace kilnfft::detail {
namespace {

std::vector<Device*>& substitutes() {
  static auto& devices = *new std::vector<Device*>;
  return devices;
}

}  // namespace

DeviceMemory Device::allocate(std::size_t bytes, std::optional<Stream> order) {
  try {
    return allocate_if_free(bytes, order);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::out_of_memory) throw;
  }
  caches_.empty();
  return allocate_if_free(bytes, order);
}

int device_count() {
  return substitutes().empty() ? cuda_device_count() : static_cast<int>(substitutes().size());
}

Device& device_at(int ordinal) {
  return substitutes().empty() ? cuda_device(ordinal) : *substitutes().at(ordinal);
}

Device& current_device() { return device_at(substitutes().empty() ? current_cuda_ordinal() : 0); }

std::vector<Device*> substitute_devices(std::vector<Device*> devices) {
  return std::exchange(substitutes(), std::move(devices));
}

}  // namespace kilnfft::detail
