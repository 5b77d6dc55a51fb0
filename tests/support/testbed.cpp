#include "tests/support/testbed.hpp"

#include <fmt/ranges.h>

#include <cstdlib>
#include <ranges>
#include <stdexcept>

#include "tests/emulator/cards.hpp"
#include "tests/emulator/emulated_device.hpp"

namespace support {
namespace {

using namespace kilnfft::detail;

Device& emulate(const DeviceDescription& card) {
  static emulator::EmulatedDevice device(card);
  substitute_devices({&device});
  return device;
}

Device& choose_device() {
  const char* setting = std::getenv("KILNFFT_TEST_DEVICE");  // NOLINT(concurrency-mt-unsafe)
  const std::string wanted = setting != nullptr ? setting : "";
  if (wanted == "gpu") return current_device();
  if (emulator::cards().contains(wanted)) return emulate(emulator::card(wanted));
  if (!wanted.empty()) {
    throw std::invalid_argument(fmt::format("KILNFFT_TEST_DEVICE is '{}', not gpu or one of {}",
                                            wanted,
                                            fmt::join(std::views::keys(emulator::cards()), ", ")));
  }
  try {
    return current_device();
  } catch (const kilnfft::Error& error) {
    if (error.code() != kilnfft::ErrorCode::no_device) throw;
    return emulate(h200());
  }
}

}  // namespace

Device& test_device() {
  [[maybe_unused]] static const Device& chosen = choose_device();
  return current_device();
}

DeviceOverride::DeviceOverride(std::vector<Device*> devices) {
  test_device();
  previous_ = substitute_devices(std::move(devices));
}

DeviceOverride::~DeviceOverride() { substitute_devices(previous_); }

bool is_emulated() { return dynamic_cast<emulator::EmulatedDevice*>(&test_device()) != nullptr; }

std::string test_device_name() {
  return (is_emulated() ? "the emulator, posing as " : "the GPU, ") +
         test_device().description().name;
}

}  // namespace support
