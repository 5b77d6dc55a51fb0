// Turns a box's schedule, layout and strides into the program and the lists that a block runs.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "codelets/device/box_program.hpp"
#include "lib/model/kernel/layout.hpp"

namespace kilnfft::detail {

// In one array, in units of its format.
struct BoxStrides {
  std::array<std::int32_t, device::max_box_axes> axes{};  // from the rows to the slowest
  std::int32_t member = 0;
};

struct BoxPlaces {
  BoxStrides input;
  BoxStrides output;
  int last_tile_members = 0;  // zero if that is full
};

struct ListedBox {
  device::BoxProgram program;  // which does not depend on the places
  std::vector<std::uint32_t> lists;
  std::int32_t input_leg = 0;  // from one leg to the next
  std::int32_t output_leg = 0;
};

ListedBox list_box(const Schedule& box, const Layout& layout, const BoxPlaces& places = {});

}  // namespace kilnfft::detail
