#include "lib/passes/prefetch.hpp"

#include <algorithm>
#include <utility>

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

// Of two plain stages, only the first has twiddles, and they travel with its input.
bool reads_tables_late(const Schedule& schedule) {
  return schedule.radices.size() > 2 || schedule.flow != Flow::descend || schedule.is_box() ||
         schedule.pairs() || schedule.input.is_swept() || schedule.output.is_swept();
}

}  // namespace

device::Prefetch plan_prefetch(const Pass& pass, const DeviceDescription& device) {
  const auto [bytes, lead] = input_stream(pass, prefetch_moment(pass.leaf.schedule), device);
  const std::int64_t piece = bytes / pass.tile_count();
  if (piece <= 0) return {};
  return {static_cast<std::uint32_t>(std::max<std::int64_t>(bytes - lead, 0) / piece),
          static_cast<std::uint32_t>(piece), lead};
}

// Only a launch of one wave has shared memory to spare, or much to gain, by warming L1.
device::Warming plan_warming(const Schedule& schedule, ShortTables tables,
                             const DeviceDescription& device, Grid& grid) {
  constexpr int most_l1_bytes = 32 << 10;
  constexpr int word_bytes = sizeof(std::uint32_t);
  const int sectors =
      std::min(tables.of_every_tile, most_l1_bytes) / int{device::Warming::sector_bytes};
  const int grown = grid.shared_bytes + sectors * word_bytes;
  const int wave =
      device.multiprocessors * resident_blocks(device, grid.threads, grid.kernel->registers, grown);
  if (!reads_tables_late(schedule) || std::cmp_greater(grid.blocks, wave))
    return {.l2_bytes = static_cast<std::uint32_t>(tables.all)};

  const bool l1_takes_all =
      grid.blocks == 1 && tables.all <= std::min(tables.of_every_tile, most_l1_bytes);
  return {
      .l2_bytes = static_cast<std::uint32_t>(l1_takes_all ? 0 : tables.all),
      .l1_sectors = static_cast<std::uint16_t>(sectors),
      .landing = static_cast<std::uint16_t>(std::exchange(grid.shared_bytes, grown) / word_bytes)};
}

double prefetched_share(const Pass& pass, const DeviceDescription& device) {
  const auto [bytes, lead] = input_stream(pass, device::Moment::start, device);
  return bytes > lead ? 1 - static_cast<double>(lead) / static_cast<double>(bytes) : 0;
}

}  // namespace kilnfft::detail
