#include "lib/prefetch.hpp"

#include <algorithm>

#include "lib/model/tile_program.hpp"

namespace kilnfft::detail {
namespace {

// The elements that a pass's input spans, if its tiles work through them in order and skip few.
// Columns may be interleaved, and rows may overlap.
std::int64_t streamed_elements(const Pass& pass) {
  const std::int64_t spacing = pass.axis.strides.input;
  const bool is_cropped = pass.conversion.input.form == Form::cropped;
  if (is_cropped && pass.columns > 1) return 0;
  const std::int64_t length = is_cropped ? pass.conversion.bins : pass.axis.length;
  std::int64_t between_neighbours = 1;
  std::int64_t elements = spacing * length;
  SmallList<Extent, device::max_loops + 2> extents{pass.box_lanes, pass.lanes};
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
  const int unit = pass.conversion.input.unit_bytes(element_bytes(pass.leaf.schedule.precision));
  const std::int64_t spacing = pass.axis.strides.input;
  const std::int64_t interleaved = spacing * pass.axis.length * unit;
  if (pass.convolution.size() > 1 || interleaved > device.l2_bytes / 7) return {};
  const std::int64_t margin = device.l2_bytes / (moment == device::Moment::after_loading ? 7 : 40);
  return {streamed_elements(pass) * unit, (spacing > 1 ? interleaved : 0) + margin};
}

}  // namespace

device::Prefetch plan_prefetch(const Pass& pass, const DeviceDescription& device) {
  const auto [bytes, lead] = input_stream(pass, prefetch_moment(pass.leaf.schedule), device);
  const std::int64_t piece = bytes / pass.tile_count();
  if (piece <= 0) return {};
  return {static_cast<std::uint32_t>(std::max<std::int64_t>(bytes - lead, 0) / piece),
          static_cast<std::uint32_t>(piece), lead};
}

double prefetched_share(const Pass& pass, const DeviceDescription& device) {
  const auto [bytes, lead] = input_stream(pass, device::Moment::start, device);
  return bytes > lead ? 1 - static_cast<double>(lead) / static_cast<double>(bytes) : 0;
}

}  // namespace kilnfft::detail
