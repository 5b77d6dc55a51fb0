#include "tests/support/testbed.hpp"

#include <cstdlib>

#include "genfft/reference_card.hpp"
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
  if (!wanted.empty()) return emulate(emulator::card(wanted));
  try {
    return current_device();
  } catch (const kilnfft::Error& error) {
    if (error.code() != kilnfft::ErrorCode::no_device) throw;
    return emulate(genfft::h200());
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
