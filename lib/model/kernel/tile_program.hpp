// Turns a schedule and its layout into the program that a block runs.
#pragma once

#include <cstdint>
#include <vector>

#include "lib/model/kernel/tile_map.hpp"

namespace kilnfft::detail {

// For a tile that is not a box.
device::Program make_program(const Schedule& schedule, const Layout& layout);

device::TileShape shape_of(const Schedule& schedule, const Layout& layout);
device::Moment prefetch_moment(const Schedule& schedule);
device::Filter filter_layout(const Schedule& schedule);

}  // namespace kilnfft::detail
