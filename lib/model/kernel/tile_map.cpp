#include "lib/model/kernel/tile_map.hpp"

#include <algorithm>

#include "lib/model/kernel/number_theory.hpp"

namespace kilnfft::detail {
namespace {

using Stage = device::Stage<>;
using Sweep = device::Sweep<>;

std::uint32_t whole(int value) { return static_cast<std::uint32_t>(value); }

device::Walk<> make_walk(const Schedule& schedule, Order order, int per_lane) {
  const bool across = order == Order::across && schedule.lanes > 1;
  return {.count = whole(per_lane * schedule.lanes),
          .order = across ? Order::across : Order::along,
          .run = across ? schedule.lanes : per_lane};
}

SweepShape shape_of(const Schedule& schedule, Order order, int length) {
  const int team = std::min(schedule.threads / schedule.lanes, length);
  const bool has_teams =
      team > 0 && (length > schedule.threads || team == length || order == Order::across);
  const int items = has_teams ? length : schedule.lanes;
  const int at_once = has_teams ? team : schedule.threads / length;
  const int steps = ceil_div(items, at_once);
  return {.has_teams = has_teams,
          .run = has_teams ? team : length,
          .steps = steps,
          .threads = std::min(at_once, items) * (has_teams ? schedule.lanes : length),
          .shorter_share = steps > 1 ? steps - 1.0 * items / at_once : 0};
}

Sweep sweep_of(const Schedule& schedule, Order order, int length) {
  const auto [has_teams, run, steps, threads, shorter_share] = shape_of(schedule, order, length);
  Sweep sweep{.steps = whole(steps), .lane_length = whole(length)};
  if (has_teams) {
    sweep.starts = make_walk(schedule, order, run);
    sweep.step.index = run;
  } else {
    sweep.step.lane = schedule.threads / length;
    sweep.starts = {.count = sweep.step.lane * length, .order = Order::along, .run = length};
  }
  return sweep;
}

// Inside a box nothing need coalesce, and going across rows of odd pitch meets no bank twice.
Order pair_order(const Schedule& rows) {
  const Side& side = rows.makes_bins() ? rows.output : rows.input;
  return side.path == Path::resident ? Order::across : side.order;
}

}  // namespace

SweepShape sweep_shape(const Schedule& schedule, Order order) {
  return shape_of(schedule, order, schedule.length() + spare_elements(schedule));
}

SweepShape pair_sweep_shape(const Schedule& rows) {
  return shape_of(rows, pair_order(rows), ceil_div(rows.length(), 2));
}

Sweep make_sweep(const Schedule& schedule, Order order) {
  return sweep_of(schedule, order, schedule.length() + spare_elements(schedule));
}

std::array<Sweep, 2> make_pair_sweeps(const Schedule& schedule) {
  const Schedule rows = rows_of(schedule);
  const Order order = pair_order(rows);
  const Sweep halves = sweep_of(rows, order, ceil_div(rows.length(), 2));
  if (rows.length() % 2 != 0) return {halves, {}};
  Sweep middles = sweep_of(rows, order, 1);
  middles.first_index = rows.length() / 2;
  middles.lane_length = middles.first_index + 1;
  return {halves, middles};
}

TileMap::TileMap(const Schedule& schedule, const Layout& layout)
    : schedules_(axis_schedules(schedule)),
      members_(schedule.lanes),
      row_axis_(schedule.row_axis()),
      layout_(layout),
      member_pitch_(layout.lane_pitch) {
  units_.at(row_axis_) = 1;
  for (int slower = 1; slower < schedules_.size(); ++slower) {
    units_.at(by_speed(slower)) = member_pitch_;
    member_pitch_ *= schedules_[by_speed(slower)].length();
  }
}

std::vector<PlacedStage> TileMap::stages() const {
  std::vector<PlacedStage> stages;
  std::uint32_t earlier_twiddles = 0;
  for (int axis = 0; axis < schedules_.size(); ++axis) {
    const Schedule& own = schedules_[axis];
    const auto add = [&](Stage stage, bool reads_input, bool writes_output) {
      stage.twiddles += earlier_twiddles;
      stage.box.per_member = own.lanes / members_;
      stages.push_back({stage, axis, reads_input, writes_output});
    };
    if (own.takes_bins()) {
      add({.action = device::Action::from_bins, .done = own.length()},
          own.input.path != Path::resident, false);
    }
    for (const StageRole& role : stage_roles(own)) {
      add(make_stage(axis, role), role.reads_input, role.writes_output);
    }
    if (own.makes_bins()) {
      add({.action = device::Action::to_bins, .done = own.length()}, false,
          own.output.path != Path::resident);
    }
    int remaining = own.length();
    for (const int radix : own.radices) {
      earlier_twiddles += device::StoredPowers(radix).table_size(remaining /= radix);
    }
  }
  return stages;
}

int TileMap::lane_position(int axis, int lane) const {
  int found = 0;
  for (int slower = 0; slower < schedules_.size(); ++slower) {
    const int other = by_speed(slower);
    if (other == axis) continue;
    const int count = schedules_[other].length() + spare_elements(schedules_[other]);
    found += position(other, lane % count, other < axis);
    lane /= count;
  }
  return found + lane * member_pitch_;
}

int TileMap::position(int axis, int i, bool is_frequency) const {
  const Schedule& own = schedules_[axis];
  if (i == own.length()) return layout_.lane_pitch - 1;
  const int digits = own.radices.size();
  int found = 0;
  for (int place = 0; place < digits; ++place) {
    const int digit = is_frequency ? place : digits - 1 - place;
    found += i % own.radices[digit] * digit_pitch(axis, digit);
    i /= own.radices[digit];
  }
  return found;
}

std::vector<std::uint16_t> TileMap::row_positions(bool are_frequencies) const {
  const Radices& radices = schedules_[row_axis_].radices;
  std::vector<std::uint16_t> positions{0};
  for (int place = 0; place < radices.size(); ++place) {
    const int digit = are_frequencies ? place : radices.size() - 1 - place;
    const int pitch = digit_pitch(row_axis_, digit);
    const std::size_t done = positions.size();
    for (std::size_t i = done; i < done * radices[digit]; ++i) {
      positions.push_back(static_cast<std::uint16_t>(positions[i - done] + pitch));
    }
  }
  return positions;
}

int TileMap::by_speed(int rank) const { return std::abs(row_axis_ - rank); }

int TileMap::digit_pitch(int axis, int digit) const {
  if (axis == row_axis_ && digit == 0) return layout_.slab_pitch;
  const Radices& radices = schedules_[axis].radices;
  return std::accumulate(radices.begin() + digit + 1, radices.end(), units_.at(axis),
                         std::multiplies{});
}

Stage TileMap::make_stage(int axis, const StageRole& role) const {
  const Schedule& schedule = schedules_[axis];
  const Radices& radices = schedule.radices;
  const int digit = role.digit;
  Stage stage;
  stage.action = role.action;
  stage.radix = radices[digit];
  stage.leg_pitch = digit_pitch(axis, digit);
  stage.position.pitch = digit == 0 ? units_.at(axis) : digit_pitch(axis, 0);

  int done = 1;
  for (int earlier = 0; earlier < digit; ++earlier) {
    const int radix = radices[earlier];
    done *= radix;
    const device::StoredPowers powers(radix);
    stage.twiddles += powers.table_size(schedule.length() / done);
    stage.first_power += powers.count();
    // The digit that this one carries into is the next earlier one, or else the remaining time.
    if (earlier + 2 < radices.size()) {
      const int next_pitch = earlier + 1 < digit ? digit_pitch(axis, earlier + 1) : units_.at(axis);
      stage.position.carries[earlier] = {
          .period = done, .correction = next_pitch - radix * digit_pitch(axis, earlier)};
    }
  }
  stage.done = done;
  stage.remaining = schedule.length() / done / radices[digit];
  stage.butterflies = make_walk(schedule, role.order, schedule.length() / radices[digit]);
  return stage;
}

}  // namespace kilnfft::detail
