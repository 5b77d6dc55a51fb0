#include "lib/bind.hpp"

#include <algorithm>

#include "lib/model/cost.hpp"
#include "lib/model/layout.hpp"
#include "lib/model/number_theory.hpp"

namespace kilnfft::detail {
namespace {

using device::WideDivisor;

std::uint32_t narrow(std::int64_t count) { return static_cast<std::uint32_t>(count); }

device::Factor factor(double value) { return {value, static_cast<float>(value)}; }

// The prefetch runs a margin ahead of the furthest byte that a tile reads. There is none if that
// takes too much of L2, or if the tiles do not work through a gapless input in order.
device::Prefetch plan_prefetch(const Pass& pass, const DeviceDescription& device) {
  const std::int64_t spacing = pass.axis.strides.input;
  const std::int64_t interleaved = spacing * pass.axis.length;
  std::int64_t between_neighbours = 1;
  std::int64_t elements = interleaved;
  std::vector<Extent> extents = pass.loops;
  extents.insert(extents.begin(), pass.lanes);
  for (const auto& [length, strides] : extents) {
    if (length == 1) continue;
    if (strides.input == between_neighbours && strides.input < spacing) {
      between_neighbours *= length;
    } else if (strides.input == elements) {
      elements *= length;
    } else {
      return {};
    }
  }
  const int bytes = element_bytes(pass.leaf.schedule.precision);
  if (between_neighbours != spacing || interleaved * bytes > prefetch_window(device)) return {};

  const bool is_late = prefetch_moment(pass.leaf.schedule) == device::Moment::after_loading;
  const std::int64_t lead =
      (spacing > 1 ? interleaved * bytes : 0) + device.l2_bytes / (is_late ? 7 : 40);
  const std::int64_t piece = elements * bytes / pass.tile_count();
  return {narrow(std::max<std::int64_t>(elements * bytes - lead, 0) / piece), narrow(piece), lead};
}

device::PassArguments pass_arguments(const Pass& pass, const device::Program& program) {
  const Schedule& schedule = pass.leaf.schedule;
  const auto in_bytes = [&](const device::Strides& strides, std::int64_t times = 1) {
    const std::int64_t bytes = times * element_bytes(schedule.precision);
    return device::Strides{strides.input * bytes, strides.output * bytes, strides.column * times};
  };
  const auto tiles = ceil_div<std::int64_t>(pass.lanes.length, schedule.lanes);

  device::PassArguments arguments;
  arguments.element = in_bytes(pass.axis.strides);
  arguments.lane = in_bytes(pass.lanes.strides);
  arguments.input_leg =
      static_cast<std::int32_t>(program.first.spacing() * pass.axis.strides.input);
  arguments.output_leg =
      static_cast<std::int32_t>(program.last.spacing() * pass.axis.strides.output);
  arguments.tiles = {WideDivisor(narrow(tiles)),
                     in_bytes(pass.lanes.strides, tiles > 1 ? schedule.lanes : 0)};
  arguments.last_tile_lanes = narrow(pass.lanes.length - (tiles - 1) * schedule.lanes);
  for (const Extent& loop : pass.loops) {
    if (loop.length == 1) continue;
    arguments.loops[arguments.loop_count++] = {WideDivisor(narrow(loop.length)),
                                               in_bytes(loop.strides)};
  }
  arguments.conjugate_input = pass.conjugates_input;
  arguments.scale_output = pass.conjugates_output || pass.scale != 1;
  arguments.real_scale = factor(pass.scale);
  arguments.imaginary_scale = factor(pass.conjugates_output ? -pass.scale : pass.scale);
  return arguments;
}

void bind_fusion(const Launch& launch, BoundLaunch& bound) {
  const Fusion& fusion = launch.fusion;
  const std::int64_t producers = launch.passes[0].tile_count() / fusion.units;
  const std::int64_t consumers = launch.passes[1].tile_count() / fusion.units;
  device::FusedArguments& arguments = bound.arguments;
  arguments.producer_tiles = WideDivisor(narrow(producers));
  arguments.consumer_tiles = WideDivisor(narrow(consumers));
  arguments.period = WideDivisor(narrow(producers + consumers));
  arguments.units = narrow(fusion.units);
  arguments.head_start = narrow(fusion.head_start);
  arguments.ring_slots = WideDivisor(narrow(fusion.ring_slots));
  arguments.slot_bytes = fusion.slot_elements * element_bytes(bound.grid.kernel->precision);
  bound.grid.blocks = narrow(fusion.head_start + fusion.units * (producers + consumers));
}

}  // namespace

BoundLaunch bind(const Launch& launch, const DeviceDescription& device, TableBuilder& tables) {
  const Pass& first = launch.passes.front();
  BoundLaunch bound{.grid = {.kernel = first.leaf.kernel,
                             .blocks = narrow(first.tile_count()),
                             .threads = first.leaf.schedule.threads},
                    .reads = first.reads,
                    .between = first.writes,
                    .writes = launch.passes.back().writes};
  for (const Pass& pass : launch.passes) {
    const Layout layout = choose_layout(pass.leaf.schedule);
    auto& [arguments, program] =
        &pass == &first ? bound.arguments.producer : bound.arguments.consumer;
    program = make_program(pass.leaf.schedule, layout);
    arguments = pass_arguments(pass, program);
    tables.attach(pass, layout, arguments);
    bound.grid.shared_bytes =
        std::max(bound.grid.shared_bytes, shared_bytes(pass.leaf.schedule, layout));
  }
  if (bound.grid.kernel->family == Family::cluster) {
    bound.grid.cluster_blocks = cluster_blocks(first.leaf.schedule, launch.passes[1].leaf.schedule);
  }
  // Where L2 holds an intermediate, it has no room to spare for a prefetch.
  if (launch.fusion.units > 0) {
    bind_fusion(launch, bound);
  } else if (first.convolution.size() <= 1) {
    bound.arguments.producer.pass.prefetch = plan_prefetch(first, device);
  }
  return bound;
}

}  // namespace kilnfft::detail
