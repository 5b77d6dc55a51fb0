#include "lib/model/layout.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "lib/model/number_theory.hpp"

namespace kilnfft::detail {
namespace {

using Stage = device::Stage<>;
using Walk = device::Walk<>;

constexpr int bank_row_bytes = 128;
constexpr int most_banks = 16;
constexpr int large_tile_bytes = 56 << 10;

// Shared memory serves this many threads a cycle, if each uses a different bank.
int banks(const Schedule& schedule) { return bank_row_bytes / element_bytes(schedule.precision); }

// Rader's algorithm keeps the sample at time zero in the last place of its lane.
int spare_elements(const Schedule& schedule) { return schedule.input.step == Step::rader ? 1 : 0; }

bool uses_shared_memory(const Schedule& schedule) {
  return schedule.radices.size() > 1 || is_staged(schedule.input.step) ||
         is_staged(schedule.output.step);
}

int digit_pitch(const Schedule& schedule, const Layout& layout, int digit) {
  if (digit == 0) return layout.slab_pitch;
  int pitch = 1;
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

// The shared-memory addresses of one group of threads, with `index` as a position in the lane.
using SampledPlaces = std::vector<device::Place>;

// The first few groups of each stage stand for the rest.
std::vector<SampledPlaces> sample_accesses(const Schedule& schedule, const Layout& layout) {
  constexpr std::uint32_t sampled_threads = 128;
  const int group = banks(schedule);
  std::vector<SampledPlaces> groups;
  for (const StageRole& role : stage_roles(schedule)) {
    const Stage stage = make_stage(schedule, layout, role);
    const int accesses = (role.reads_input ? 0 : 1) + (role.writes_output ? 0 : 1);
    const std::uint32_t count = std::min(stage.butterflies.count, sampled_threads);
    for (std::uint32_t first = 0; first < count; first += group) {
      SampledPlaces places;
      for (std::uint32_t item = first; item < std::min(first + group, count); ++item) {
        const device::Place place = stage.butterflies[item];
        places.push_back({place.lane, stage.position(place.index)});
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

int slab_count(const Schedule& schedule) {
  return schedule.radices.empty() ? 1 : schedule.radices[0];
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
  Layout best = padded_layout(schedule, 0, 0);
  if (!uses_shared_memory(schedule) || schedule.radices.empty()) return best;
  int fewest = std::numeric_limits<int>::max();
  for (int slab_padding = 0; slab_padding <= slab_padding_limit(schedule); ++slab_padding) {
    const auto groups = sample_accesses(schedule, padded_layout(schedule, slab_padding, 0));
    for (int lane_padding = 0; lane_padding <= lane_padding_limit(schedule); ++lane_padding) {
      Layout layout = padded_layout(schedule, slab_padding, lane_padding);
      int total = 0;
      for (const SampledPlaces& places : groups) {
        total += cycles(places, layout.lane_pitch, banks(schedule));
        if (total >= fewest) break;
      }
      if (total >= fewest) continue;
      fewest = total;
      layout.conflict_factor = static_cast<double>(total) / static_cast<double>(groups.size());
      best = layout;
      if (total == std::ssize(groups)) return best;
    }
  }
  return best;
}

int shared_bytes(const Schedule& schedule, const Layout& layout) {
  if (!uses_shared_memory(schedule)) return 0;
  return layout.lane_pitch * schedule.lanes * element_bytes(schedule.precision);
}

int shared_bytes_bound(const Schedule& schedule) {
  return shared_bytes(schedule, padded_layout(schedule, slab_padding_limit(schedule),
                                              lane_padding_limit(schedule)));
}

device::Moment prefetch_moment(const Schedule& schedule) {
  const bool is_large =
      shared_bytes_bound(schedule) > large_tile_bytes || schedule.output.step == Step::scatter;
  return is_large ? device::Moment::after_loading : device::Moment::start;
}

// Long lanes each get a team of threads; short ones are walked whole, several at a time.
device::Sweep make_sweep(const Schedule& schedule, Order order) {
  const int length = schedule.length() + spare_elements(schedule);
  const int team = std::min(schedule.threads / schedule.lanes, length);
  const bool keeps_lane =
      length > schedule.threads || team == length || (order == Order::across && team > 0);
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

Stage make_stage(const Schedule& schedule, const Layout& layout, const StageRole& role) {
  const Radices& radices = schedule.radices;
  const int digit = role.digit;
  Stage stage;
  stage.action = role.action;
  stage.radix = radices[digit];
  stage.leg_pitch = digit_pitch(schedule, layout, digit);

  int done = 1;
  for (int earlier = 0; earlier < digit; ++earlier) {
    const int radix = radices[earlier];
    const int pitch = digit_pitch(schedule, layout, earlier);
    if (earlier == 0) stage.position.pitch = pitch;
    done *= radix;
    const device::StoredPowers powers(radix);
    stage.twiddles += powers.table_size(schedule.length() / done);
    stage.first_power += powers.count();
    // The digit that this one carries into is the next earlier one, or else the remaining time.
    if (earlier + 2 < radices.size()) {
      const int next_pitch = earlier + 1 < digit ? digit_pitch(schedule, layout, earlier + 1) : 1;
      stage.position.carries[earlier] = {.period = done, .correction = next_pitch - radix * pitch};
    }
  }
  stage.done = done;
  stage.remaining = schedule.length() / done / radices[digit];

  stage.butterflies = make_walk(schedule, role.order, schedule.length() / radices[digit]);
  return stage;
}

device::Program make_program(const Schedule& schedule, const Layout& layout) {
  device::Program program;
  program.shape = {.length = static_cast<std::uint32_t>(schedule.length()),
                   .lanes = static_cast<std::uint32_t>(schedule.lanes),
                   .lane_pitch = static_cast<std::uint32_t>(layout.lane_pitch),
                   .threads = static_cast<std::uint32_t>(schedule.threads),
                   .load = schedule.input.step,
                   .store = schedule.output.step,
                   .prefetch = prefetch_moment(schedule)};
  if (is_swept(schedule.input.step)) {
    program.staged_input = make_sweep(schedule, schedule.input.order);
  }
  if (is_swept(schedule.output.step)) {
    program.staged_output = make_sweep(schedule, schedule.output.order);
  }
  for (const StageRole& role : stage_roles(schedule)) {
    const Stage stage = make_stage(schedule, layout, role);
    if (role.reads_input) program.first = stage;
    if (role.writes_output) program.last = stage;
    if (!role.reads_input && !role.writes_output) program.inner[program.inner_count++] = stage;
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
  if (schedule.radices.empty()) return {0};
  const Stage last = make_stage(schedule, layout, {.digit = schedule.radices.size() - 1});
  const std::uint32_t done = last.done.value();
  std::vector<std::uint16_t> positions(schedule.length());
  for (std::uint32_t f = 0; f < positions.size(); ++f) {
    positions[f] = static_cast<std::uint16_t>(last.position(f % done) + f / done * last.leg_pitch);
  }
  return positions;
}

}  // namespace kilnfft::detail
