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
  return bytes() <= static_cast<double>(device.l2_bytes) * 2 / 5;
}

// Short members stay in L2 from one launch to the next. Long ones cannot, and gain more from
// sharing their tables and launches.
std::int64_t Task::members_in_scratch(std::int64_t elements,
                                      const DeviceDescription& device) const {
  const std::int64_t member_bytes = elements * element_bytes(precision);
  const std::int64_t in_l2 = std::min(device.l2_bytes * 2 / 5, scratch_budget) / member_bytes;
  return std::clamp<std::int64_t>(in_l2 >= 8 ? in_l2 : scratch_budget / member_bytes, 1, members());
}

std::int64_t Task::most_unit_bytes(const DeviceDescription& device) const {
  return std::min(device.l2_bytes / 3, scratch_budget / 4);
}

}  // namespace kilnfft::detail
