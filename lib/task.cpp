#include "lib/task.hpp"

#include <algorithm>

#include "lib/batch.hpp"

namespace kilnfft::detail {

std::int64_t Task::members() const { return count_of(loops); }

double Task::bytes() const {
  return static_cast<double>(count_of(axes)) * static_cast<double>(members()) *
         element_bytes(precision);
}

bool Task::fits_l2(const DeviceDescription& device) const {
  return bytes() <= static_cast<double>(lasting_l2_bytes(device));
}

// The stash holds a member already, so a row too long for a ring does not get scratch as well.
Buffer Task::between_passes(const DeviceDescription& device) const {
  if (!is_in_place && conversion.output.is_plain()) return Buffer::target;
  const bool is_long = axis().length * element_bytes(precision) > most_unit_bytes(device);
  return source == Home::stash && !is_in_place && is_long ? Buffer::source : Buffer::scratch;
}

// Short members stay in L2 from one launch to the next. Long ones cannot, and gain more from
// sharing their tables and launches.
std::int64_t Task::members_in_scratch(std::int64_t elements,
                                      const DeviceDescription& device) const {
  const std::int64_t member_bytes = elements * element_bytes(precision);
  const std::int64_t in_l2 = std::min(lasting_l2_bytes(device), scratch_budget) / member_bytes;
  return std::clamp<std::int64_t>(in_l2 >= 8 ? in_l2 : scratch_budget / member_bytes, 1, members());
}

std::int64_t Task::most_unit_bytes(const DeviceDescription& device) const {
  return std::min(device.l2_bytes / 3, scratch_budget / 4);
}

}  // namespace kilnfft::detail
