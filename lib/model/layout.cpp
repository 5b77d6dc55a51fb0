#include "lib/model/layout.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "lib/model/number_theory.hpp"

namespace kilnfft::detail {
namespace {

using Stage = device::Stage<>;
using Sweep = device::Sweep<>;
using Walk = device::Walk<>;

constexpr int bank_row_bytes = 128;
constexpr int most_banks = 16;
constexpr int large_tile_bytes = 56 << 10;

// Shared memory serves this many threads a cycle, if each uses a different bank.
int banks(const Schedule& schedule) { return bank_row_bytes / element_bytes(schedule.precision); }

// The last place of a lane holds Rader's sample at time zero, or a real row's last bin in a box.
int spare_elements(const Schedule& schedule) {
  const Step input = schedule.input.step;
  return input == Step::rader || input == Step::resident_paired ||
                 schedule.output.step == Step::resident_paired
             ? 1
             : 0;
}

Schedule rows_of(const Schedule& schedule) {
  return schedule.is_box() ? axis_schedules(schedule)[schedule.row_axis()] : schedule;
}

bool uses_shared_memory(const Schedule& schedule) {
  if (is_only_exchange(schedule)) return false;
  return schedule.radices.size() > 1 || is_staged(schedule.input.step) ||
         is_staged(schedule.output.step);
}

int digit_pitch(const Schedule& schedule, const Layout& layout, int digit) {
  if (digit == 0) return layout.slab_pitch;
  int pitch = layout.unit;
  for (int later = digit + 1; later < schedule.radices.size(); ++later) {
    pitch *= schedule.radices[later];
  }
  return pitch;
}

Walk make_walk(const Schedule& schedule, Order order, int per_lane) {
  const bool across = order == Order::across && schedule.lanes > 1;
  return {.count = static_cast<std::uint32_t>(per_lane * schedule.lanes),
          .order = across ? Order::across : Order::along,
          .run = across ? schedule.lanes : per_lane};
}

int slab_count(const Schedule& schedule) {
  return schedule.radices.empty() ? 1 : schedule.radices[0];
}

Stage make_stage(const Schedule& schedule, const Layout& layout, const StageRole& role) {
  const Radices& radices = schedule.radices;
  const int digit = role.digit;
  Stage stage;
  stage.action = role.action;
  stage.radix = radices[digit];
  stage.leg_pitch = digit_pitch(schedule, layout, digit);
  stage.position.pitch = digit == 0 ? layout.unit : layout.slab_pitch;

  int done = 1;
  for (int earlier = 0; earlier < digit; ++earlier) {
    const int radix = radices[earlier];
    done *= radix;
    const device::StoredPowers powers(radix);
    stage.twiddles += powers.table_size(schedule.length() / done);
    stage.first_power += powers.count();
    // The digit that this one carries into is the next earlier one, or else the remaining time.
    if (earlier + 2 < radices.size()) {
      const int next_pitch =
          earlier + 1 < digit ? digit_pitch(schedule, layout, earlier + 1) : layout.unit;
      stage.position.carries[earlier] = {
          .period = done, .correction = next_pitch - radix * digit_pitch(schedule, layout, earlier)};
    }
  }
  stage.done = done;
  stage.remaining = schedule.length() / done / radices[digit];

  stage.butterflies = make_walk(schedule, role.order, schedule.length() / radices[digit]);
  return stage;
}

// Long lanes each get a team of threads; short ones are walked whole, several at a time.
Sweep sweep_of(const Schedule& schedule, Order order, int length) {
  const int team = std::min(schedule.threads / schedule.lanes, length);
  const bool keeps_lane =
      team > 0 && (length > schedule.threads || team == length || order == Order::across);
  const auto whole = [](int value) { return static_cast<std::uint32_t>(value); };
  if (keeps_lane) {
    return {.starts = make_walk(schedule, order, team),
            .step = {.lane = 0, .index = whole(team)},
            .steps = whole(ceil_div(length, team)),
            .lane_length = whole(length)};
  }
  const int lanes_at_once = schedule.threads / length;
  return {.starts = {.count = whole(lanes_at_once * length), .order = Order::along, .run = length},
          .step = {.lane = whole(lanes_at_once), .index = 0},
          .steps = whole(ceil_div(schedule.lanes, lanes_at_once)),
          .lane_length = whole(length)};
}

// Element i of a lane, before its axis is transformed or after. One past the end is the spare.
int position_of(const Schedule& schedule, const Layout& layout, int i, bool is_frequency) {
  if (i == schedule.length()) return layout.lane_pitch - 1;
  if (!is_frequency) {
    const int slab = schedule.length() / slab_count(schedule);
    return i / slab * layout.slab_pitch + i % slab * layout.unit;
  }
  int position = 0;
  for (int digit = 0; digit < schedule.radices.size(); ++digit) {
    position += i % schedule.radices[digit] * digit_pitch(schedule, layout, digit);
    i /= schedule.radices[digit];
  }
  return position;
}

// A tile's axes with their layouts. Rows are padded, and the other axes are packed round them.
class Axes {
 public:
  Axes(const Schedule& schedule, const Layout& rows)
      : schedules_(axis_schedules(schedule)), is_reversed_(schedule.merges()) {
    for (int axis = 0; axis < size(); ++axis) layouts_.push_back(rows);
    member_pitch_ = rows.lane_pitch;
    for (int slower = 1; slower < size(); ++slower) {
      const int axis = by_speed(slower);
      const Schedule& columns = schedules_[axis];
      layouts_[axis] = {.slab_pitch = member_pitch_ * (columns.length() / slab_count(columns)),
                        .unit = member_pitch_};
      member_pitch_ *= columns.length();
    }
  }

  [[nodiscard]] int size() const { return schedules_.size(); }
  [[nodiscard]] const Schedule& schedule(int axis) const { return schedules_[axis]; }
  [[nodiscard]] const Layout& layout(int axis) const { return layouts_[axis]; }

  // Lanes count through the other axes, fastest first, and then through the members.
  [[nodiscard]] int lane_position(int axis, int lane) const {
    int position = 0;
    for (int slower = 0; slower < size(); ++slower) {
      const int other = by_speed(slower);
      if (other == axis) continue;
      const int count = schedules_[other].length() + spare_elements(schedules_[other]);
      position += position_of(schedules_[other], layouts_[other], lane % count, other < axis);
      lane /= count;
    }
    return position + lane * member_pitch_;
  }

 private:
  [[nodiscard]] int by_speed(int rank) const { return is_reversed_ ? size() - 1 - rank : rank; }

  AxisSchedules schedules_;
  SmallList<Layout, device::max_box_axes> layouts_;
  bool is_reversed_;
  int member_pitch_ = 0;
};

// The shared-memory addresses of one group of threads, as a row and a position in it, so that any
// lane pitch can be tried on them.
using SampledPlaces = std::vector<device::Place>;

// The first few groups of each stage stand for the rest.
std::vector<SampledPlaces> sample_accesses(const Schedule& schedule, const Layout& layout) {
  constexpr std::uint32_t sampled_threads = 128;
  const int group = banks(schedule);
  const auto pitch = static_cast<std::uint32_t>(layout.lane_pitch);
  const Axes axes(schedule, layout);
  std::vector<SampledPlaces> groups;
  for (const auto& [stage, axis, reads_input, writes_output] : make_stages(schedule, layout)) {
    if (stage.radix == 0) continue;
    const int accesses = (reads_input ? 0 : 1) + (writes_output ? 0 : 1);
    const std::uint32_t count = std::min(stage.butterflies.count, sampled_threads);
    for (std::uint32_t first = 0; first < count; first += group) {
      SampledPlaces places;
      for (std::uint32_t item = first; item < std::min(first + group, count); ++item) {
        const auto [lane, index] = stage.butterflies[item];
        const std::uint32_t address =
            axes.lane_position(axis, static_cast<int>(lane)) + stage.position(index);
        places.push_back({address / pitch, address % pitch});
      }
      groups.insert(groups.end(), accesses, places);
    }
  }
  return groups;
}

int cycles(const SampledPlaces& places, int lane_pitch, int bank_count) {
  std::array<std::uint8_t, most_banks> hits{};
  int worst = 0;
  for (const auto [lane, position] : places) {
    worst = std::max<int>(worst, ++hits[(lane * lane_pitch + position) & (bank_count - 1)]);
  }
  return worst;
}

Layout padded_layout(const Schedule& schedule, int slab_padding, int lane_padding) {
  const int slab_pitch = schedule.length() / slab_count(schedule) + slab_padding;
  return {
      .slab_pitch = slab_pitch,
      .lane_pitch = slab_pitch * slab_count(schedule) + spare_elements(schedule) + lane_padding};
}

// Padding may add at most this much to a slab: a quarter, or what makes its pitch odd.
int slab_padding_limit(const Schedule& schedule) {
  if (schedule.radices.size() <= 1) return 0;
  return std::clamp(schedule.length() / slab_count(schedule) / 4, 1, banks(schedule) - 1);
}

int lane_padding_limit(const Schedule& schedule) {
  return schedule.lanes == 1 ? 0 : std::clamp(schedule.length() / 8, 1, banks(schedule) - 1);
}

}  // namespace

Layout choose_layout(const Schedule& schedule) {
  const Schedule rows = rows_of(schedule);
  Layout best = padded_layout(rows, 0, 0);
  if (!uses_shared_memory(rows) || rows.radices.empty()) return best;
  int fewest = std::numeric_limits<int>::max();
  for (int slab_padding = 0; slab_padding <= slab_padding_limit(rows); ++slab_padding) {
    const auto groups = sample_accesses(schedule, padded_layout(rows, slab_padding, 0));
    for (int lane_padding = 0; lane_padding <= lane_padding_limit(rows); ++lane_padding) {
      const Layout layout = padded_layout(rows, slab_padding, lane_padding);
      int total = 0;
      for (const SampledPlaces& places : groups) {
        total += cycles(places, layout.lane_pitch, banks(schedule));
        if (total >= fewest) break;
      }
      if (total >= fewest) continue;
      fewest = total;
      best = layout;
      if (total == std::ssize(groups)) return best;
    }
  }
  return best;
}

double conflict_factor(const Schedule& schedule, const Layout& layout) {
  const std::vector<SampledPlaces> groups = sample_accesses(schedule, layout);
  double total = 0;
  for (const SampledPlaces& places : groups) {
    total += cycles(places, layout.lane_pitch, banks(schedule));
  }
  return groups.empty() ? 1 : total / static_cast<double>(groups.size());
}

int shared_bytes(const Schedule& schedule, const Layout& layout) {
  const Schedule rows = rows_of(schedule);
  if (!uses_shared_memory(rows)) return 0;
  return layout.lane_pitch * rows.lanes * element_bytes(schedule.precision);
}

int shared_bytes_bound(const Schedule& schedule) {
  const Schedule rows = rows_of(schedule);
  return shared_bytes(rows, padded_layout(rows, slab_padding_limit(rows), lane_padding_limit(rows)));
}

device::Moment prefetch_moment(const Schedule& schedule) {
  const bool is_large =
      shared_bytes_bound(schedule) > large_tile_bytes || schedule.output.step == Step::scatter;
  return is_large ? device::Moment::after_loading : device::Moment::start;
}

Sweep make_sweep(const Schedule& schedule, Order order) {
  return sweep_of(schedule, order, schedule.length() + spare_elements(schedule));
}

std::array<Sweep, 2> make_pair_sweeps(const Schedule& schedule) {
  const Schedule rows = rows_of(schedule);
  const Order order = (rows.splits() ? rows.output : rows.input).order;
  const Sweep halves = sweep_of(rows, order, ceil_div(rows.length(), 2));
  if (rows.length() % 2 != 0) return {halves, {}};
  Sweep middles = sweep_of(rows, order, 1);
  middles.first_index = rows.length() / 2;
  middles.lane_length = middles.first_index + 1;
  return {halves, middles};
}

std::vector<PlacedStage> make_stages(const Schedule& schedule, const Layout& layout) {
  const Axes axes(schedule, layout);
  std::vector<PlacedStage> stages;
  std::uint32_t earlier_twiddles = 0;
  std::uint32_t earlier_lanes = 0;
  for (int axis = 0; axis < axes.size(); ++axis) {
    const Schedule& own = axes.schedule(axis);
    const auto add = [&](Stage stage, bool reads_input, bool writes_output) {
      stage.twiddles += earlier_twiddles;
      stage.box = {own.lanes / schedule.lanes, earlier_lanes};
      stages.push_back({stage, axis, reads_input, writes_output});
    };
    if (own.merges()) {
      add({.action = device::Action::merge, .done = own.length()}, own.input.step == Step::paired, false);
    }
    for (const StageRole& role : stage_roles(own)) {
      add(make_stage(own, axes.layout(axis), role), role.reads_input, role.writes_output);
    }
    if (own.splits()) {
      add({.action = device::Action::split, .done = own.length()}, false, own.output.step == Step::paired);
    }
    int remaining = own.length();
    for (const int radix : own.radices) {
      earlier_twiddles += device::StoredPowers(radix).table_size(remaining /= radix);
    }
    earlier_lanes += own.lanes;
  }
  return stages;
}

device::Program make_program(const Schedule& schedule, const Layout& layout) {
  device::Program program;
  program.shape = {.length = static_cast<std::uint32_t>(schedule.length()),
                   .lanes = static_cast<std::uint32_t>(schedule.lanes),
                   .lane_pitch = static_cast<std::uint32_t>(layout.lane_pitch),
                   .threads = static_cast<std::uint32_t>(schedule.threads),
                   .load = schedule.input.step,
                   .store = schedule.output.step,
                   .prefetch = prefetch_moment(schedule),
                   .arrangement = schedule.arrangement};
  // A box splits and merges between its axes.
  if (schedule.is_box()) program.shape.load = program.shape.store = Step::direct;
  if (schedule.splits() || schedule.merges()) std::ranges::copy(make_pair_sweeps(schedule), program.pairs);
  if (is_swept(schedule.input.step)) {
    program.staged_input = make_sweep(schedule, schedule.input.order);
  }
  if (is_swept(schedule.output.step)) {
    program.staged_output = make_sweep(schedule, schedule.output.order);
  }
  for (const auto& [stage, axis, reads_input, writes_output] : make_stages(schedule, layout)) {
    if (reads_input) program.first = stage;
    if (writes_output) program.last = stage;
    if (!reads_input && !writes_output) program.inner[program.inner_count++] = stage;
  }
  return program;
}

std::vector<std::uint16_t> time_positions(const Schedule& schedule, const Layout& layout) {
  const int slab = schedule.length() / slab_count(schedule);
  std::vector<std::uint16_t> positions(schedule.length());
  for (int t = 0; t < schedule.length(); ++t) {
    positions[t] = static_cast<std::uint16_t>(t / slab * layout.slab_pitch + t % slab);
  }
  return positions;
}

std::vector<std::uint16_t> frequency_positions(const Schedule& schedule, const Layout& layout) {
  std::vector<std::uint16_t> positions{0};
  for (int digit = 0; digit < schedule.radices.size(); ++digit) {
    const int pitch = digit_pitch(schedule, layout, digit);
    const std::size_t done = positions.size();
    for (std::size_t f = done; f < done * schedule.radices[digit]; ++f) {
      positions.push_back(static_cast<std::uint16_t>(positions[f - done] + pitch));
    }
  }
  return positions;
}

std::vector<std::uint16_t> lane_positions(const Schedule& schedule, const Layout& layout) {
  const Axes axes(schedule, layout);
  std::vector<std::uint16_t> positions;
  for (int axis = 0; axis < axes.size(); ++axis) {
    for (int lane = 0; lane < axes.schedule(axis).lanes; ++lane) {
      positions.push_back(static_cast<std::uint16_t>(axes.lane_position(axis, lane)));
    }
  }
  return positions;
}

}  // namespace kilnfft::detail
