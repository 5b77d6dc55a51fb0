#include "lib/model/kernel/schedule.hpp"

#include <algorithm>

#include "lib/model/kernel/number_theory.hpp"

namespace kilnfft::detail {

Axes axes_of(const Schedule& schedule) {
  if (!schedule.is_box()) return {schedule.radices};
  Axes axes;
  const int* radix = schedule.radices.begin();
  for (const int digits : schedule.axis_digits) {
    axes.push_back({});
    for (int digit = 0; digit < digits; ++digit) axes.back().push_back(*radix++);
  }
  return axes;
}

int least_threads_for_sweeps(const Schedule& schedule) {
  const bool has_sweep =
      schedule.pairs() || schedule.input.is_swept() || schedule.output.is_swept();
  return has_sweep && !schedule.is_box() ? schedule.lanes : 0;
}

int cluster_blocks(const Schedule& producer, const Schedule& consumer) {
  const int blocks = ceil_div(producer.length(), consumer.lanes);
  return blocks == ceil_div(consumer.length(), producer.lanes) ? blocks : 0;
}

std::string to_string(const Radices& radices) {
  std::string text;
  for (const int radix : radices) text += (text.empty() ? "" : "x") + std::to_string(radix);
  return text;
}

std::string radices_text(const Schedule& schedule, const std::string& separator) {
  std::string text;
  Axes axes = axes_of(schedule);
  if (schedule.takes_bins()) std::ranges::reverse(axes);
  for (const Radices& axis : axes) text += (text.empty() ? "" : separator) + to_string(axis);
  return text;
}

}  // namespace kilnfft::detail
