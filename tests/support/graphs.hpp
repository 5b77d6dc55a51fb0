// Graphs on the test device, be it a GPU or the emulator.
#pragma once

#include <functional>

#include "kilnfft/kilnfft.hpp"

namespace support {

// Launches the graph on a stream. The graph is destroyed with the last copy.
using Replay = std::function<void(kilnfft::Stream)>;

Replay capture(kilnfft::Stream stream, const std::function<void()>& enqueue);

}  // namespace support
