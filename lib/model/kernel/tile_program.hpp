// Turns a schedule and its layout into the program that a block runs.
#pragma once

#include <cstdint>
#include <vector>

#include "lib/model/kernel/tile_map.hpp"

namespace kilnfft::detail {

struct TileProgram {
  device::Program program;
  std::vector<PlacedStage> stages;            // the program's, in order
  std::vector<std::uint16_t> lane_positions;  // the table that a box's stages refer to
};

TileProgram make_program(const Schedule& schedule, const Layout& layout);

device::Moment prefetch_moment(const Schedule& schedule);
device::Filter filter_layout(const Schedule& schedule);

}  // namespace kilnfft::detail
