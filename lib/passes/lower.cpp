#include "lib/passes/lower.hpp"

#include <algorithm>
#include <numeric>

#include "lib/algorithms/joint_axes.hpp"
#include "lib/algorithms/lower_axis.hpp"

namespace kilnfft::detail {
namespace {

constexpr std::int64_t max_tiles = std::int64_t{1} << 30;
constexpr std::int64_t max_fused_units = 1 << 16;

// A task's conversion goes round all of its passes.
void convert_ends(const Conversion& whole, Pass& first, Pass& last) {
  first.conversion = last.conversion = whole;
  if (&first != &last) {
    first.conversion.output = last.conversion.input = {};
    first.conversion.conjugates_output = last.conversion.conjugates_input = false;
    first.conversion.scale = last.conversion.input_gain = 1;
  }
  const bool ends_convolution = last.leaf.schedule.flow != Flow::descend;
  last.conversion.conjugates_output = whole.conjugates_output != ends_convolution;
}

Slice lower_whole(const Task& task, const Recipe& recipe) {
  switch (recipe.algorithm) {
    case Algorithm::factors: return lower_factors(task, recipe);
    case Algorithm::long_bluestein: return lower_long_bluestein(task, recipe);
    case Algorithm::exchange: return lower_exchange(task, recipe);
    case Algorithm::joint_axes: break;
  }
  return lower_joint_axes(task, recipe);
}

struct Room {
  std::int64_t times = max_tiles;  // that the slice would fit
  std::size_t loops = 0;           // that it takes of a kernel's
};

// By what a slice takes of the grid, the counters and scratch.
Room room_for(const Slice& slice, const Task& task, const Recipe& recipe,
              const DeviceDescription& device) {
  Room room;
  for (const Launch& launch : slice.launches) {
    if (launch.fusion.units > 0)
      room.times = std::min(room.times, max_fused_units / launch.fusion.units);
    for (const Pass& pass : launch.passes) {
      room.times = std::min(room.times, max_tiles / pass.transform_count());
      room.loops = std::max(room.loops, pass.loops.size() + (pass.lanes.length > 1 ? 1 : 0));
    }
  }
  if (slice.scratch_elements > 0) {
    // A fused launch's counters come out of the same budget.
    const std::int64_t counters = recipe.is_fused() ? slice.scratch_elements / 16 : 0;
    const std::int64_t bytes = std::min(
        task.scratch_budget, recipe.has_slices_in_l2 ? lasting_l2_bytes(device) : INT64_MAX);
    room.times = std::min(
        room.times, bytes / element_bytes(task.precision) / (slice.scratch_elements + counters));
  }
  return room;
}

std::vector<Part> parts_of(const Task& task, const Recipe& recipe,
                           const DeviceDescription& device) {
  Task one = task;
  one.loops.clear();
  const auto [members, own_loops] = room_for(lower_whole(one, recipe), task, recipe, device);
  return cut_batch(task.loops, std::max<std::int64_t>(members, 1),
                   device::max_loops + 1 - own_loops);
}

// Splits off the members that a recipe takes together.
void bundle(Task& task, const Recipe& recipe) {
  if (recipe.fused_members == 1 || task.loops.empty()) return;
  // The last part of a batch may not be a multiple of the recipe's width.
  const auto [length, input, output] = task.loops.front();
  const std::int64_t width = std::gcd(recipe.fused_members, length);
  task.bundle = {width, input, output};
  task.loops.front() = {length / width, input * width, output * width};
}

Slice lower_converted(const Task& task, const Recipe& recipe) {
  Slice slice = lower_whole(task, recipe);
  convert_ends(task.conversion, slice.launches.front().passes.front(),
               slice.launches.back().passes.back());
  return slice;
}

}  // namespace

std::vector<Slice> lower(Task task, const Recipe& recipe, const DeviceDescription& device) {
  bundle(task, recipe);
  const int bytes = element_bytes(task.precision);
  std::vector<Slice> slices;
  for (const Part& part : parts_of(task, recipe, device)) {
    task.loops = part.loops;
    Slice& slice = slices.emplace_back(lower_converted(task, recipe));
    slice.repetition = part.repetition.in_bytes(task.conversion.input.unit_bytes(bytes),
                                                task.conversion.output.unit_bytes(bytes));
    if (Launch& first = slice.launches.front(); first.fusion.units > 0) {
      first.pace(device);
      slice.scratch_elements += first.fusion.slot_elements * first.fusion.ring_slots;
    }
  }
  return slices;
}

TypicalSlice typical_slice(const Task& task, const Recipe& recipe,
                           const DeviceDescription& device) {
  if (recipe.fused_members == 1) {
    Slice whole = lower_converted(task, recipe);
    const Room room = room_for(whole, task, recipe, device);
    if (task.loops.empty() || (room.times > 0 && room.loops <= device::max_loops))
      return {std::move(whole)};
  }
  Task part = task;
  bundle(part, recipe);
  const auto members = static_cast<double>(part.members());
  part.loops = parts_of(part, recipe, device).front().loops;
  return {lower_converted(part, recipe), members / static_cast<double>(part.members())};
}

}  // namespace kilnfft::detail
