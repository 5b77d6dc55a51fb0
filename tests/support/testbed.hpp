// Where the tests run: on the GPU if there is one, and otherwise on the emulator.
#pragma once

#include <string>

#include "lib/gpu/device.hpp"

namespace support {

// Chosen on first use, after which every Plan is made for it. KILNFFT_TEST_DEVICE overrides the
// choice: `gpu`, or one of tests/emulator/cards.cpp for the emulator to pose as.
kilnfft::detail::Device& test_device();

// While it lives, these are the only devices, and the first is the test device.
class DeviceOverride {
 public:
  explicit DeviceOverride(kilnfft::detail::Device& device) : DeviceOverride(std::vector{&device}) {}
  explicit DeviceOverride(std::vector<kilnfft::detail::Device*> devices);
  DeviceOverride(const DeviceOverride&) = delete;
  DeviceOverride& operator=(const DeviceOverride&) = delete;
  ~DeviceOverride();

 private:
  std::vector<kilnfft::detail::Device*> previous_;
};

bool is_emulated();

// As in "the emulator, posing as H200".
std::string test_device_name();

}  // namespace support
