#include "lib/model/kernel/tile_program.hpp"

#include <algorithm>

namespace kilnfft::detail {
namespace {

constexpr int large_tile_bytes = 56 << 10;

}  // namespace

device::Moment prefetch_moment(const Schedule& schedule) {
  const bool is_large = shared_bytes_bound(schedule) > large_tile_bytes ||
                        schedule.output.path == Path::scatter || schedule.blocks > 1;
  return is_large ? device::Moment::after_loading : device::Moment::start;
}

// Only the middle pass of a longer convolution meets neither a chirp nor Rader's order.
device::Filter filter_layout(const Schedule& schedule) {
  const bool is_middle = schedule.flow == Flow::round_trip && schedule.input.step == Step::none;
  return is_middle ? device::Filter::by_column : device::Filter::whole;
}

device::TileShape shape_of(const Schedule& schedule, const Layout& layout) {
  const int slabs = schedule.is_folded() ? schedule.radices[0] : 1;
  return {.length = static_cast<std::uint32_t>(length_of(axes_of(schedule)[0])),
          .lanes = static_cast<std::uint32_t>(schedule.lanes),
          .lane_pitch = static_cast<std::uint32_t>(layout.lane_pitch),
          .threads = static_cast<std::uint32_t>(schedule.threads),
          .input = schedule.input,
          .output = schedule.output,
          .filter = filter_layout(schedule),
          .prefetch = prefetch_moment(schedule),
          .arrangement = schedule.arrangement,
          .is_grid = schedule.rank() > 1,
          .held_slabs = static_cast<std::uint32_t>(distinct_bins(slabs)),
          .dropped_slabs = static_cast<std::uint32_t>(slabs - distinct_bins(slabs))};
}

device::Program make_program(const Schedule& schedule, const Layout& layout) {
  device::Program program{.shape = shape_of(schedule, layout)};
  if (schedule.input.is_swept()) program.staged_input = make_sweep(schedule, schedule.input.order);
  if (schedule.output.is_swept())
    program.staged_output = make_sweep(schedule, schedule.output.order);
  if (schedule.pairs()) std::ranges::copy(make_pair_sweeps(schedule), program.pairs);

  for (const auto& [stage, reads_input, writes_output] : TileMap(schedule, layout).stages()) {
    if (reads_input) program.first = stage;
    if (writes_output) program.last = stage;
    if (!reads_input && !writes_output) program.inner[program.inner_count++] = stage;
  }
  return program;
}

}  // namespace kilnfft::detail
