#include "lib/model/schedule.hpp"

#include "lib/model/number_theory.hpp"

namespace kilnfft::detail {

SmallList<StageRole, 2 * device::max_radices - 1> stage_roles(const Schedule& schedule) {
  using device::Action;
  const int digits = schedule.radices.size();
  const bool is_round_trip = schedule.flow == Flow::round_trip;
  const int count = is_round_trip ? 2 * digits - 1 : digits;

  SmallList<StageRole, 2 * device::max_radices - 1> roles;
  for (int i = 0; i < count; ++i) {
    const bool ascends = schedule.flow == Flow::ascend || i >= digits;
    StageRole role{.action = ascends ? Action::ascend : Action::descend,
                   .digit = ascends ? count - 1 - i : i,
                   .reads_input = i == 0 && !is_staged(schedule.input.step),
                   .writes_output = i == count - 1 && !is_staged(schedule.output.step)};
    if (is_round_trip && i == digits - 1) role.action = Action::pivot;
    // A stage that touches global memory must follow its order; the others go across if any does.
    const bool follows_output =
        role.writes_output || (!role.reads_input && schedule.input.order == Order::along);
    role.order = follows_output ? schedule.output.order : schedule.input.order;
    roles.push_back(role);
  }
  return roles;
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

}  // namespace kilnfft::detail
