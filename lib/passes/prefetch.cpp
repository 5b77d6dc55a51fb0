#include "lib/passes/prefetch.hpp"

#include <algorithm>
#include <utility>

#include "lib/model/kernel/number_theory.hpp"
#include "lib/model/kernel/occupancy.hpp"
#include "lib/model/kernel/tile_program.hpp"

namespace kilnfft::detail {
namespace {

// The elements that a pass's input spans, if its tiles work through them in order and skip few.
// Columns may be interleaved, and rows may overlap.
std::int64_t streamed_elements(const Pass& pass) {
  const std::int64_t spacing = pass.axis.strides.input;
  const bool is_cropped = pass.input.format.form == Form::cropped;
  if (is_cropped && pass.columns > 1) return 0;
  const std::int64_t length = is_cropped ? pass.input.held : pass.axis.length;
  std::int64_t between_neighbours = 1;
  std::int64_t elements = spacing * length;
  SmallList<Extent, device::max_loops + device::max_box_axes> extents;
  for (const Extent& axis : pass.slower_axes) extents.push_back(axis);
  extents.push_back(pass.lanes);
  for (const Extent& loop : pass.loops) {
    if (loop.length > 1) extents.push_back(loop);
  }
  for (const auto& [count, strides] : extents) {
    if (count == 1) continue;
    if (strides.input == between_neighbours && strides.input < spacing) {
      between_neighbours *= count;
    } else if (8 * strides.input >= elements && strides.input <= elements + elements / 8 + 1) {
      elements += (count - 1) * strides.input;
    } else {
      return 0;
    }
  }
  return between_neighbours == spacing ? elements : 0;
}

struct InputStream {
  std::int64_t bytes = 0;
  std::int64_t lead = 0;  // by which the prefetch runs ahead of the furthest byte that a tile reads
};

// Empty if that would take too much of L2, or if L2 holds a long convolution's scratch.
InputStream input_stream(const Pass& pass, device::Moment moment, const DeviceDescription& device) {
  const int unit = pass.input.format.unit_bytes(element_bytes(pass.leaf.schedule.precision));
  const std::int64_t spacing = pass.axis.strides.input;
  const std::int64_t interleaved = spacing * pass.axis.length * unit;
  if (pass.convolution.size() > 1 || interleaved > device.l2_bytes / 7) return {};
  const std::int64_t margin = device.l2_bytes / (moment == device::Moment::after_loading ? 7 : 40);
  return {streamed_elements(pass) * unit, (spacing > 1 ? interleaved : 0) + margin};
}

// Whether a tile's input is evenly spaced rows, in each of which its lanes are neighbours.
bool reads_even_rows(const Pass& pass) {
  const Schedule& schedule = pass.leaf.schedule;
  const End& input = pass.input;
  const bool is_even = input.format.form == Form::apart
                           ? 2 * input.imaginary_offset == pass.axis.strides.input
                           : input.held == 0 || input.held == pass.axis.length / 2 + 1;
  return is_even && schedule.input.order == Order::across && pass.lanes.strides.input == 1 &&
         schedule.arrangement != Arrangement::mirrored && !schedule.input.reflects() &&
         schedule.rank() == 1 && !pass.leaf.is_exchange() && pass.convolution.size() <= 1;
}

}  // namespace

device::Prefetch plan_prefetch(const Pass& pass, const DeviceDescription& device) {
  const auto [bytes, lead] = input_stream(pass, prefetch_moment(pass.leaf.schedule), device);
  const std::int64_t piece = bytes / pass.tile_count();
  if (piece <= 0) return {};
  return {static_cast<std::uint32_t>(std::max<std::int64_t>(bytes - lead, 0) / piece),
          static_cast<std::uint32_t>(piece), lead};
}

// Smaller tiles keep DRAM busy by their number, and a prefetch only makes them slower. In the first
// wave, each block is asking for its own.
device::ColumnPrefetch plan_column_prefetch(const Pass& pass, const Grid& grid,
                                            const DeviceDescription& device) {
  constexpr int sector = device::ColumnPrefetch::sector_bytes;
  const Schedule& schedule = pass.leaf.schedule;
  if (!reads_even_rows(pass) || std::cmp_less_equal(grid.blocks, 2 * device.multiprocessors) ||
      prefetch_moment(schedule) != device::Moment::after_loading ||
      resident_blocks(device, grid.threads, grid.kernel->registers, grid.shared_bytes) > 2)
    return {};
  const int unit = pass.input.format.unit_bytes(element_bytes(schedule.precision));
  const int halves = pass.input.format.form == Form::apart ? 2 : 1;
  const std::int64_t rows = pass.input.held > 0 ? pass.input.held : pass.axis.length * halves;
  const std::int64_t pitch = pass.axis.strides.input * unit / halves;
  const int row_bytes = schedule.lanes * unit;
  const bool is_aligned = (pitch | row_bytes) % sector == 0;
  const int sectors = ceil_div(row_bytes, sector) + (is_aligned ? 0 : 1);
  const auto rows_of_block = ceil_div<std::int64_t>(rows, schedule.blocks);
  if (row_bytes < (is_aligned ? 1 : 2) * sector || rows_of_block * sectors > UINT16_MAX) return {};

  const bool is_slow = schedule.blocks > 1 || schedule.convolves();
  const std::int64_t lead_bytes = device.l2_bytes / (is_slow ? 12 : 7);
  return {.blocks = device::WideDivisor(schedule.blocks),
          .tiles = grid.blocks / schedule.blocks,
          .lead = static_cast<std::uint32_t>(ceil_div(lead_bytes, rows * row_bytes)),
          .rows = static_cast<std::uint32_t>(rows),
          .rows_of_block = static_cast<std::uint32_t>(rows_of_block),
          .row_bytes = static_cast<std::uint32_t>(row_bytes),
          .sectors_in_row = static_cast<std::uint32_t>(sectors),
          .pitch = pitch};
}

double prefetched_share(const Pass& pass, const DeviceDescription& device) {
  const auto [bytes, lead] = input_stream(pass, device::Moment::start, device);
  return bytes > lead ? 1 - static_cast<double>(lead) / static_cast<double>(bytes) : 0;
}

}  // namespace kilnfft::detail
