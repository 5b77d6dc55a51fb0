#include "lib/passes/task.hpp"

#include <algorithm>

#include "lib/passes/batch.hpp"

namespace kilnfft::detail {

std::int64_t Task::members() const { return count_of(loops); }

double Task::bytes() const {
  return static_cast<double>(count_of(axes)) * static_cast<double>(members()) *
         element_bytes(precision);
}

// The stash holds a member already, so a row too long for a ring does not get scratch as well.
Buffer Task::between_passes() const {
  if (!is_in_place && holds_working_data(output.format)) return Buffer::target;
  const bool is_long = axis().length * element_bytes(precision) > scratch_budget / 4;
  return source == Home::stash && !is_in_place && is_long ? Buffer::source : Buffer::scratch;
}

std::int64_t Task::most_unit_bytes(const DeviceDescription& device) const {
  return std::min(device.l2_bytes, scratch_budget / 2);
}

}  // namespace kilnfft::detail
