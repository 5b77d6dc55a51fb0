#include "lib/model/kernel/schedule.hpp"

#include "lib/model/kernel/number_theory.hpp"

namespace kilnfft::detail {

AxisSchedules axis_schedules(const Schedule& schedule) {
  if (!schedule.is_box()) return {schedule};
  AxisSchedules axes;
  const int* radix = schedule.radices.begin();
  for (const int digits : schedule.axis_digits) {
    const Order order = axes.size() == schedule.row_axis() ? Order::along : Order::across;
    Schedule axis{
        .precision = schedule.precision,
        .input = {order, axes.empty() ? Path::direct : Path::resident},
        .output = {order, axes.size() + 1 == schedule.rank() ? Path::direct : Path::resident},
        .threads = schedule.threads};
    for (int digit = 0; digit < digits; ++digit) axis.radices.push_back(*radix++);
    axes.push_back(axis);
  }

  Schedule& rows = axes[schedule.row_axis()];
  if (schedule.makes_bins()) rows.output = {Order::along, Path::resident, Step::pairing};
  if (schedule.takes_bins()) rows.input = {Order::along, Path::resident, Step::pairing};
  rows.lanes = schedule.lanes * schedule.length() / rows.length();
  const int bins = rows.length() + (schedule.pairs() ? 1 : 0);
  for (Schedule& axis : axes) {
    if (&axis != &rows) axis.lanes = rows.lanes / axis.length() * bins;
  }
  return axes;
}

Schedule rows_of(const Schedule& schedule) {
  return schedule.is_box() ? axis_schedules(schedule)[schedule.row_axis()] : schedule;
}

int least_threads_for_sweeps(const Schedule& schedule) {
  const bool is_paired = schedule.pairs();
  if (is_paired && schedule.is_box()) {
    const Schedule rows = rows_of(schedule);
    return std::min(rows.lanes, ceil_div(rows.length(), 2));
  }
  return is_paired || schedule.input.is_swept() || schedule.output.is_swept() ? schedule.lanes : 0;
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
  for (const Schedule& axis : axis_schedules(schedule)) {
    text += (text.empty() ? "" : separator) + to_string(axis.radices);
  }
  return text;
}

}  // namespace kilnfft::detail
