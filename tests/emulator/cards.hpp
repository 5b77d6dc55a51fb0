// GPUs for the emulator to pose as, beside the H200.
#pragma once

#include <map>
#include <string>

#include "lib/model/kernel/device_description.hpp"

namespace emulator {

// By the names that KILNFFT_TEST_DEVICE takes.
const std::map<std::string, kilnfft::detail::DeviceDescription>& cards();

// Throws std::invalid_argument, with the names, if there is no such card.
const kilnfft::detail::DeviceDescription& card(const std::string& name);

}  // namespace emulator
