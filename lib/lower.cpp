// A split of n = n1 * n2 * ... * nk, with time t = (t1, ..., tk) from most significant digit to
// least, gives frequency f = (fk, ..., f1). Pass i turns ti into fi. The first pass also stores
// each digit where its frequency digit belongs, so all the others work in place, and out of place
// nothing but the output is needed.
#include "lib/lower.hpp"

#include <algorithm>
#include <span>

#include "lib/model/layout.hpp"
#include "lib/model/number_theory.hpp"
#include "lib/model/occupancy.hpp"
#include "lib/validate.hpp"

namespace kilnfft::detail {
namespace {

constexpr std::int64_t max_tiles = std::int64_t{1} << 30;
constexpr std::int64_t max_fused_units = 1 << 16;

// An index of the data, with its stride in each buffer.
struct Digit {
  std::int64_t length = 1;
  std::int64_t source = 0;
  std::int64_t target = 0;
  std::int64_t scratch = 0;
  std::int64_t weight = 0;  // in time; zero for a loop of the batch

  [[nodiscard]] std::int64_t stride(Buffer buffer) const {
    if (buffer == Buffer::scratch) return scratch;
    return buffer == Buffer::source ? source : target;
  }
};

// Threads that go across must find neighbouring lanes close in memory.
std::int64_t lane_distance(const Schedule& schedule, const Extent& extent) {
  const std::int64_t input = std::abs(extent.strides.input);
  const std::int64_t output = std::abs(extent.strides.output);
  if (schedule.output.order == Order::across) return output;
  return schedule.input.order == Order::across ? input : input + output;
}

// Takes the lanes from among the first `candidates` loops.
void choose_lanes(Pass& pass, std::size_t candidates) {
  const auto lanes = std::ranges::min_element(
      pass.loops.begin(), pass.loops.begin() + static_cast<std::ptrdiff_t>(candidates), {},
      [&](const Extent& loop) {
        return loop.length == 1 ? INT64_MAX : lane_distance(pass.leaf.schedule, loop);
      });
  if (candidates == 0) return;
  pass.lanes = *lanes;
  pass.loops.erase(lanes);
}

// The pass along digits[axis]. The later digits make up its column.
Pass pass_along(const Leaf& leaf, std::span<const Digit> digits, std::size_t axis, Buffer reads,
                Buffer writes) {
  Pass pass{.leaf = leaf, .reads = reads, .writes = writes, .columns = digits[axis].weight};
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const Digit& digit = digits[i];
    const Extent extent{digit.length,
                        {digit.stride(reads), digit.stride(writes), i >= axis ? digit.weight : 0}};
    if (i == axis) {
      pass.axis = extent;
    } else {
      pass.loops.push_back(extent);
    }
  }
  return pass;
}

// The inverse's conjugations and the scale go round all of an axis's passes.
void finish_ends(const AxisTask& task, std::vector<Launch>& launches) {
  const bool is_inverse = task.kind == Kind::inverse;
  launches.front().passes.front().conjugates_input = is_inverse;
  Pass& last = launches.back().passes.back();
  const bool ends_convolution = last.leaf.schedule.flow != Flow::descend;
  last.conjugates_output = is_inverse != ends_convolution;
  last.scale = task.scale;
}

Fusion plan_fusion(const Launch& launch, std::int64_t units, const DeviceDescription& device) {
  const Pass& producer = launch.passes[0];
  const Pass& consumer = launch.passes[1];
  const int shared = std::max(shared_bytes_bound(producer.leaf.schedule),
                              shared_bytes_bound(consumer.leaf.schedule));
  const std::int64_t resident = std::int64_t{device.multiprocessors} *
                                resident_blocks(device, producer.leaf.schedule.threads,
                                                producer.leaf.kernel->registers, shared);
  // A consumer should start only when the last producer of its unit has had time to finish.
  const std::int64_t unit_tiles = producer.tile_count() / units;
  const std::int64_t head_start = unit_tiles + resident * 5 / 8;
  return {.units = units,
          .head_start = std::min(head_start, producer.tile_count()),
          .ring_slots = std::min(units, ceil_div(head_start + resident / 3, unit_tiles) + 1)};
}

// Scratch keeps the order of the output's strides, so that it coalesces as the output does.
std::vector<Digit> factor_digits(const AxisTask& task, const Recipe& recipe, bool has_ring) {
  std::int64_t inner_members = 1;
  for (const Dimension& loop : task.loops) {
    if (std::abs(loop.output_stride) < std::abs(task.axis.output_stride) && !has_ring) {
      inner_members *= loop.length;
    }
  }
  std::vector<Digit> digits;
  std::int64_t done = 1;
  for (const Leaf& leaf : recipe.leaves) {
    const std::int64_t weight = recipe.length / done / leaf.length;
    digits.push_back({leaf.length, weight * task.axis.input_stride, done * task.axis.output_stride,
                      done * inner_members, weight});
    done *= leaf.length;
  }
  std::int64_t members = 1;
  for (const Dimension& loop : task.loops) {
    const std::int64_t scratch = members < inner_members ? members : members * recipe.length;
    digits.push_back({loop.length, loop.input_stride, loop.output_stride, has_ring ? 0 : scratch});
    members *= loop.length;
  }
  return digits;
}

// A unit holds the first two digits and `width` values of the last. Returns the digits in that
// order, followed by those that tell units apart.
std::vector<Digit> with_unit_first(std::vector<Digit> digits, std::size_t last,
                                   std::int64_t width) {
  Digit& high = digits[last];
  Digit low = high;
  low.length = width;
  high = {high.length / width, high.source * width, high.target * width, high.scratch * width,
          high.weight * width};
  digits.insert(digits.begin() + 2, low);
  return digits;
}

Slice lower_factors(const AxisTask& task, const Recipe& recipe, const DeviceDescription& device) {
  const std::size_t count = recipe.leaves.size();
  const bool needs_scratch = task.is_in_place && count > 1 && !recipe.is_clustered();
  const bool has_ring = needs_scratch && recipe.is_fused() && count == 2;
  const Buffer between = needs_scratch ? Buffer::scratch : Buffer::target;
  const std::vector<Digit> digits = factor_digits(task, recipe, has_ring);
  const auto pass = [&](std::span<const Digit> order, std::size_t i, std::size_t lane_candidates) {
    Pass result = pass_along(recipe.leaves[i], order, i, i == 0 ? Buffer::source : between,
                             i + 1 == count ? Buffer::target : between);
    if (result.leaf.schedule.flow == Flow::round_trip) {
      result.signal_length = result.leaf.length;
      result.convolution = {result.leaf.schedule.length()};
    }
    choose_lanes(result, lane_candidates);
    return result;
  };

  Slice slice{.scratch_elements = needs_scratch ? recipe.length * task.members() : 0};
  if (recipe.is_fused()) {
    const std::vector<Digit> order =
        count == 2 ? digits : with_unit_first(digits, count - 1, recipe.fused_width);
    const std::size_t unit_loops = count == 2 ? 1 : 2;
    const std::int64_t unit = order[0].length * order[1].length * recipe.fused_width;
    Launch launch{.passes = {pass(order, 0, unit_loops), pass(order, 1, unit_loops)}};
    if (!recipe.is_clustered()) {
      launch.fusion = plan_fusion(launch, recipe.length / unit * task.members(), device);
    }
    if (has_ring) {
      launch.fusion.slot_elements = unit;
      slice.scratch_elements = unit * launch.fusion.ring_slots;
    }
    slice.launches.push_back(launch);
  }
  for (std::size_t i = recipe.is_fused() ? 2 : 0; i < count; ++i) {
    slice.launches.push_back({.passes = {pass(digits, i, digits.size() - 1)}});
  }
  return slice;
}

// The convolution's spectrum is never seen, so no pass transposes: each digit stays where it is in
// a contiguous padded row, and the filter is stored in that order.
Slice lower_long_bluestein(const AxisTask& task, const Recipe& recipe) {
  const std::size_t core = recipe.leaves.size() / 2;
  const std::int64_t padded = recipe.padded_length();
  std::vector<Digit> digits;
  std::vector<std::int64_t> lengths;
  std::int64_t weight = padded;
  for (std::size_t i = 0; i <= core; ++i) {
    lengths.push_back(recipe.leaves[i].length);
    weight /= lengths.back();
    digits.push_back({lengths.back(), weight * task.axis.input_stride,
                      weight * task.axis.output_stride, weight, weight});
  }
  Slice slice{.scratch_elements = padded};
  for (const Dimension& loop : task.loops) {
    digits.push_back({loop.length, loop.input_stride, loop.output_stride, slice.scratch_elements});
    slice.scratch_elements *= loop.length;
  }

  for (std::size_t i = 0; i <= 2 * core; ++i) {
    Pass pass = pass_along(recipe.leaves[i], digits, std::min(i, 2 * core - i),
                           i == 0 ? Buffer::source : Buffer::scratch,
                           i == 2 * core ? Buffer::target : Buffer::scratch);
    pass.signal_length = recipe.length;
    pass.convolution = lengths;
    if (i == core) {
      for (std::size_t row = 0; row < core; ++row) {
        pass.loops[row].strides.column = digits[row].weight / lengths.back();
      }
    }
    choose_lanes(pass, core);
    slice.launches.push_back({.passes = {pass}});
  }
  return slice;
}

// How many members of the batch one slice may hold.
std::int64_t slice_capacity(const AxisTask& task, const Recipe& recipe,
                            const DeviceDescription& device) {
  const std::int64_t padded = recipe.padded_length();
  std::int64_t capacity = max_tiles;
  for (const Leaf& leaf : recipe.leaves)
    capacity = std::min(capacity, max_tiles / (padded / leaf.length));
  if (recipe.is_fused() && !recipe.is_clustered()) {
    const std::int64_t unit =
        recipe.leaves[0].length * recipe.leaves[1].length * recipe.fused_width;
    capacity = std::min(capacity, max_fused_units / (padded / unit));
  }
  const std::size_t launches = recipe.leaves.size() - (recipe.is_fused() ? 1 : 0);
  if (launches > 1 && (task.is_in_place || recipe.algorithm == Algorithm::long_bluestein)) {
    // A fused launch's counters come out of the same budget.
    const std::int64_t counters = recipe.is_fused() ? padded / 16 : 0;
    capacity = std::min(capacity, members_in_scratch(task, padded + counters, device));
  }
  return std::max<std::int64_t>(capacity, 1);
}

}  // namespace

std::int64_t Pass::tile_count() const {
  auto count = ceil_div<std::int64_t>(lanes.length, leaf.schedule.lanes);
  for (const Extent& loop : loops) count *= loop.length;
  return count;
}

// Short members stay in L2 from one launch to the next. Long ones cannot, and gain more from
// sharing their tables and launches.
std::int64_t members_in_scratch(const AxisTask& task, std::int64_t elements,
                                const DeviceDescription& device) {
  const std::int64_t bytes = elements * element_bytes(task.precision);
  const std::int64_t in_l2 = std::min(device.l2_bytes * 2 / 5, scratch_budget_bytes) / bytes;
  return std::clamp<std::int64_t>(in_l2 >= 8 ? in_l2 : scratch_budget_bytes / bytes, 1,
                                  task.members());
}

std::vector<AxisTask> axis_tasks(const Problem& problem) {
  std::vector<AxisTask> tasks;
  for (std::size_t i = 0; i < problem.axes.size(); ++i) {
    std::vector<Dimension> others = problem.axes;
    others.insert(others.end(), problem.loops.begin(), problem.loops.end());
    if (i > 0) {
      for (Dimension& dimension : others) dimension.input_stride = dimension.output_stride;
    }
    const Dimension axis = others[i];
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
    tasks.push_back({.precision = problem.precision,
                     .kind = problem.kind,
                     .is_in_place = i > 0 || problem.placement == Placement::in_place,
                     .scale = i == 0 ? problem.scale : 1,
                     .axis = axis,
                     .loops = simplified_loops(others)});
  }
  return tasks;
}

std::vector<Slice> lower(const AxisTask& task, const Recipe& recipe,
                         const DeviceDescription& device) {
  const auto lower_part = [&](const AxisTask& part, std::vector<Dimension> repeats) {
    Slice slice = recipe.algorithm == Algorithm::factors ? lower_factors(part, recipe, device)
                                                         : lower_long_bluestein(part, recipe);
    finish_ends(task, slice.launches);
    slice.repeats = std::move(repeats);
    return slice;
  };

  // The inner loops go to the kernels while they fit, the next is cut, and the rest go to the host.
  const std::size_t own_loops = recipe.leaves.size() == 1 ? 0 : device::max_filter_digits;
  const std::size_t kernel_loops = device::max_loops + 1 - own_loops;
  const std::int64_t capacity = slice_capacity(task, recipe, device);
  AxisTask part = task;
  part.loops.clear();
  auto next = task.loops.begin();
  for (; next != task.loops.end() && part.loops.size() < kernel_loops &&
         next->length <= capacity / part.members();
       ++next) {
    part.loops.push_back(*next);
  }
  std::vector<Dimension> repeats(next, task.loops.end());
  if (repeats.empty() || part.loops.size() == kernel_loops) return {lower_part(part, repeats)};

  const Dimension cut = repeats.front();
  const std::int64_t piece = ceil_div(cut.length, ceil_div(cut.length, capacity / part.members()));
  const std::int64_t pieces = cut.length / piece;
  part.loops.push_back({piece, cut.input_stride, cut.output_stride});
  repeats.front() = {pieces, piece * cut.input_stride, piece * cut.output_stride};
  std::vector<Slice> slices{lower_part(part, repeats)};
  if (cut.length % piece != 0) {
    part.loops.back().length = cut.length % piece;
    slices.push_back(lower_part(part, {repeats.begin() + 1, repeats.end()}));
    slices.back().source_offset = pieces * piece * cut.input_stride;
    slices.back().target_offset = pieces * piece * cut.output_stride;
  }
  return slices;
}

}  // namespace kilnfft::detail
