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

Order pair_order(const Schedule& rows) {
  return (rows.makes_bins() ? rows.output : rows.input).order;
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

std::array<Sweep, 2> make_pair_sweeps(const Schedule& rows) {
  const Order order = pair_order(rows);
  const Sweep halves = sweep_of(rows, order, ceil_div(rows.length(), 2));
  if (rows.length() % 2 != 0) return {halves, {}};
  Sweep middles = sweep_of(rows, order, 1);
  middles.first_index = rows.length() / 2;
  middles.lane_length = middles.first_index + 1;
  return {halves, middles};
}

std::vector<PlacedStage> TileMap::stages() const {
  std::vector<PlacedStage> stages;
  if (schedule_.takes_bins())
    stages.push_back({{.action = device::Action::from_bins, .done = schedule_.length()}, true});
  for (const StageRole& role : stage_roles(schedule_))
    stages.push_back({make_stage(role), role.reads_input, role.writes_output});
  if (schedule_.makes_bins())
    stages.push_back(
        {{.action = device::Action::to_bins, .done = schedule_.length()}, false, true});
  return stages;
}

std::uint32_t TileMap::position(int i, bool is_frequency) const {
  const Radices& radices = schedule_.radices;
  std::uint32_t found = 0;
  for (int place = 0; place < radices.size(); ++place) {
    const int digit = is_frequency ? place : radices.size() - 1 - place;
    found += i % radices[digit] * digit_pitch(digit);
    i /= radices[digit];
  }
  return found;
}

std::vector<std::uint16_t> TileMap::row_positions(bool are_frequencies) const {
  const Radices& radices = schedule_.radices;
  std::vector<std::uint16_t> positions{0};
  for (int place = 0; place < radices.size(); ++place) {
    const int digit = are_frequencies ? place : radices.size() - 1 - place;
    const int pitch = digit_pitch(digit);
    const std::size_t done = positions.size();
    for (std::size_t i = done; i < done * radices[digit]; ++i) {
      positions.push_back(static_cast<std::uint16_t>(positions[i - done] + pitch));
    }
  }
  return positions;
}

int TileMap::digit_pitch(int digit) const {
  if (digit == 0) return layout_.slab_pitch;
  const Radices& radices = schedule_.radices;
  return std::accumulate(radices.begin() + digit + 1, radices.end(), 1, std::multiplies{});
}

Stage TileMap::make_stage(const StageRole& role) const {
  const Schedule& schedule = schedule_;
  const Radices radices = schedule.held_radices();
  const int length = length_of(radices);
  const int digit = role.digit;
  Stage stage;
  stage.action = role.action;
  stage.radix = schedule.radices[digit];
  stage.leg_pitch = digit_pitch(digit);
  stage.position.pitch = digit == 0 ? 1 : digit_pitch(0);

  int done = 1;
  for (int earlier = 0; earlier < digit; ++earlier) {
    const int radix = radices[earlier];
    done *= radix;
    const device::StoredPowers powers(radix);
    stage.twiddles += powers.table_size(length / done);
    stage.first_power += powers.count();
    // The digit that this one carries into is the next earlier one, or else the remaining time.
    if (earlier + 2 < radices.size()) {
      const int next_pitch = earlier + 1 < digit ? digit_pitch(earlier + 1) : 1;
      stage.position.carries[earlier] = {.period = done,
                                         .correction = next_pitch - radix * digit_pitch(earlier)};
    }
  }
  stage.done = done;
  stage.remaining = length / done / radices[digit];
  stage.butterflies = make_walk(schedule, role.order, length / radices[digit]);
  return stage;
}

}  // namespace kilnfft::detail
