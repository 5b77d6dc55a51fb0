#include "lib/model/kernel/tile_program.hpp"

#include <algorithm>

namespace kilnfft::detail {
namespace {

constexpr int large_tile_bytes = 56 << 10;

void list_lanes(const TileMap& map, int axis, std::vector<std::uint16_t>& table) {
  for (int lane = 0; lane < map.axis(axis).lanes; ++lane) {
    table.push_back(static_cast<std::uint16_t>(map.lane_position(axis, lane)));
  }
}

// A stage that stays in shared memory may take its butterflies in any order. Each becomes a lane of
// its own, and they are dealt from the banks in turn. The table has their positions, then their
// times.
void list_butterflies(const TileMap& map, PlacedStage& placed, std::vector<std::uint16_t>& table) {
  struct Butterfly {
    int turn;
    std::uint32_t position;
    std::uint32_t time;
  };
  device::Stage<>& stage = placed.stage;
  std::vector<std::uint16_t> lanes;
  list_lanes(map, placed.axis, lanes);
  const int banks = bank_count(map.axis(placed.axis).precision);
  std::vector<int> taken(banks);
  std::vector<Butterfly> butterflies;
  for (std::uint32_t item = 0; item < stage.butterflies.count; ++item) {
    const auto [lane, index] = stage.butterflies[item];
    const std::uint32_t position = lanes[lane] + stage.position(index);
    butterflies.push_back({taken[position % banks]++, position, index / stage.done});
  }
  std::ranges::stable_sort(butterflies, {}, &Butterfly::turn);
  for (const auto field : {&Butterfly::position, &Butterfly::time}) {
    for (const Butterfly& each : butterflies)
      table.push_back(static_cast<std::uint16_t>(each.*field));
  }
  stage.butterflies = {.count = stage.butterflies.count, .order = Order::along, .run = 1};
  stage.box.per_member = stage.butterflies.count;
  stage.position = {};
}

}  // namespace

device::Moment prefetch_moment(const Schedule& schedule) {
  const bool is_large =
      shared_bytes_bound(schedule) > large_tile_bytes || schedule.output.path == Path::scatter;
  return is_large ? device::Moment::after_loading : device::Moment::start;
}

// Only the middle pass of a longer convolution meets neither a chirp nor Rader's order.
device::Filter filter_layout(const Schedule& schedule) {
  const bool is_middle = schedule.flow == Flow::round_trip && schedule.input.step == Step::none;
  return is_middle ? device::Filter::by_column : device::Filter::whole;
}

TileProgram make_program(const Schedule& schedule, const Layout& layout) {
  const TileMap map(schedule, layout);
  TileProgram made{.stages = map.stages()};
  device::Program& program = made.program;
  program.shape = {.length = static_cast<std::uint32_t>(schedule.length()),
                   .lanes = static_cast<std::uint32_t>(schedule.lanes),
                   .lane_pitch = static_cast<std::uint32_t>(layout.lane_pitch),
                   .threads = static_cast<std::uint32_t>(schedule.threads),
                   .input = map.axis(0).input,
                   .output = map.axis(schedule.rank() - 1).output,
                   .filter = filter_layout(schedule),
                   .prefetch = prefetch_moment(schedule),
                   .arrangement = schedule.arrangement};
  if (schedule.input.is_swept()) program.staged_input = make_sweep(schedule, schedule.input.order);
  if (schedule.output.is_swept())
    program.staged_output = make_sweep(schedule, schedule.output.order);
  if (schedule.pairs()) std::ranges::copy(make_pair_sweeps(schedule), program.pairs);

  for (PlacedStage& placed : made.stages) {
    const bool is_inner = !placed.reads_input && !placed.writes_output;
    placed.stage.box.list = static_cast<std::uint32_t>(made.lane_positions.size());
    if (schedule.is_box() && is_inner && placed.stage.radix > 0) {
      list_butterflies(map, placed, made.lane_positions);
    } else if (schedule.is_box()) {
      list_lanes(map, placed.axis, made.lane_positions);
      // A pairing takes the rows as they lie, whatever the columns' stages made of them.
      if (is_inner)
        std::sort(made.lane_positions.begin() + placed.stage.box.list, made.lane_positions.end());
    }
    if (placed.reads_input) program.first = placed.stage;
    if (placed.writes_output) program.last = placed.stage;
    if (is_inner) program.inner[program.inner_count++] = placed.stage;
  }
  return made;
}

}  // namespace kilnfft::detail
