// A block schedule: the choices that decide how one block transforms its tile.
#pragma once

#include <cstdint>
#include <functional>
#include <numeric>
#include <ranges>
#include <string>

#include "codelets/device/program.hpp"
#include "kilnfft/problem.hpp"
#include "lib/model/small_list.hpp"

namespace kilnfft::detail {

using device::Order;
using device::Step;

constexpr int element_bytes(Precision precision) { return precision == Precision::f32 ? 8 : 16; }

// The radices of a tile's digits, most significant in time first.
using Radices = SmallList<int, device::max_radices>;

// Which stages a tile runs.
enum class Flow : std::uint8_t {
  descend,     // a DFT
  round_trip,  // a cyclic convolution: descend, filter, ascend
  ascend,      // a DFT that mirrors an earlier pass's descent
};

struct Side {
  Order order = Order::along;
  Step step = Step::direct;

  bool operator==(const Side&) const = default;
};

struct Schedule {
  Precision precision = Precision::f32;
  Flow flow = Flow::descend;
  Side input;
  Side output;
  Radices radices;
  int lanes = 1;
  int threads = 0;

  [[nodiscard]] constexpr int length() const {
    return std::accumulate(radices.begin(), radices.end(), 1, std::multiplies{});
  }
  bool operator==(const Schedule&) const = default;
};

// What one stage does, short of where its data lies.
struct StageRole {
  device::Action action = device::Action::descend;
  int digit = 0;
  bool reads_input = false;
  bool writes_output = false;
  Order order = Order::along;
};

constexpr int stage_count(const Schedule& schedule) {
  return schedule.flow == Flow::round_trip ? 2 * schedule.radices.size() - 1
                                           : schedule.radices.size();
}

constexpr StageRole stage_role(const Schedule& schedule, int stage) {
  using device::Action;
  const int digits = schedule.radices.size();
  const int last = stage_count(schedule) - 1;
  const bool ascends = schedule.flow == Flow::ascend || stage >= digits;
  StageRole role{.action = ascends ? Action::ascend : Action::descend,
                 .digit = ascends ? last - stage : stage,
                 .reads_input = stage == 0 && !is_staged(schedule.input.step),
                 .writes_output = stage == last && !is_staged(schedule.output.step)};
  if (schedule.flow == Flow::round_trip && stage == digits - 1) role.action = Action::pivot;
  // A stage that touches global memory must follow its order; the others go across if any does.
  const bool follows_output =
      role.writes_output || (!role.reads_input && schedule.input.order == Order::along);
  role.order = follows_output ? schedule.output.order : schedule.input.order;
  return role;
}

// A view, which needs the schedule to outlive it.
inline auto stage_roles(const Schedule& schedule) {
  return std::views::iota(0, stage_count(schedule)) |
         std::views::transform([&schedule](int stage) { return stage_role(schedule, stage); });
}

// The blocks that share a row, each with one tile of either pass; zero if the tiles do not pair up.
int cluster_blocks(const Schedule& producer, const Schedule& consumer);

// As in "16x16x16".
std::string to_string(const Radices& radices);

}  // namespace kilnfft::detail
