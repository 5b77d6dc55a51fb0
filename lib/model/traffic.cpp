#include "lib/model/traffic.hpp"

#include <algorithm>

namespace kilnfft::detail {

Port Port::of(Format format, Precision precision, std::span<Run> runs,
              const DeviceDescription& device) {
  constexpr int dram_atom_bytes = 64;
  constexpr int dram_page_bytes = 1024;
  const int unit = format.unit_bytes(element_bytes(precision));
  const bool is_apart = format.form == Form::apart;
  Port port{.format = format,
            .unit = unit,
            .element_stride = runs[0].stride,
            .lane_stride = runs[1].stride,
            .accesses = is_apart                       ? 2
                        : format.form == Form::cropped ? 0.5
                                                       : 1};
  for (const Run& run : runs.subspan(2)) port.other_strides |= run.count > 1 ? run.stride : 0;

  if (is_apart) runs[0] = {2 * runs[0].count, runs[0].stride / 2};
  if (format.form == Form::cropped) runs[0].count = runs[0].count / 2 + 1;
  const std::int64_t window = device.l2_bytes / 8 / unit;
  std::int64_t elements = 1;
  for (Run& run : runs) {
    if (run.count > 1) run.count = std::clamp<std::int64_t>(window / elements, 1, run.count);
    elements *= run.count;
  }
  std::ranges::sort(runs, {}, &Run::stride);
  const auto wanted = static_cast<double>(elements * unit);
  port.dram_bytes = touched_bytes(runs, unit, dram_atom_bytes, 0) / wanted;
  port.dram_pages = touched_bytes(runs, unit, dram_page_bytes, 0) / wanted;
  return port;
}

}  // namespace kilnfft::detail
