// A split of n = n1 * n2 * ... * nk, with time t = (t1, ..., tk) from most significant digit to
// least, gives frequency f = (fk, ..., f1). Pass i turns ti into fi. The first pass also stores
// each digit where its frequency digit belongs, so all the others work in place, and out of place
// nothing but the output is needed. Where the source may be overwritten, it can be the last pass
// that moves the digits instead.
#include "lib/algorithms/lower_axis.hpp"

#include <algorithm>
#include <span>

namespace kilnfft::detail {
namespace {

// An index of the data, with its stride in each buffer.
struct Digit {
  std::int64_t length = 1;
  std::int64_t source = 0;
  std::int64_t target = 0;
  std::int64_t scratch = 0;
  std::int64_t weight = 0;  // in time; zero for a loop of the batch
  std::int64_t frequency_weight = 0;

  [[nodiscard]] std::int64_t stride(Buffer buffer) const {
    if (buffer == Buffer::scratch) return scratch;
    return buffer == Buffer::source ? source : target;
  }
};

void take_lanes(Pass& pass, std::size_t candidates) {
  pass.take_lanes(pass.leaf.schedule.input.order, pass.leaf.schedule.output.order, candidates);
}

// The first loops are the transform's other digits, which continue one another in memory.
void take_mirrored_lanes(Pass& pass, std::size_t digits) {
  pass.lanes = pass.loops.front();
  for (std::size_t i = 1; i < digits; ++i) pass.lanes.length *= pass.loops[i].length;
  pass.loops.erase(pass.loops.begin(), pass.loops.begin() + static_cast<std::ptrdiff_t>(digits));
}

// The pass along digits[axis]. The later digits make up its column, or the earlier if it is last.
Pass pass_along(const Leaf& leaf, std::span<const Digit> digits, std::size_t axis, Buffer reads,
                Buffer writes) {
  Pass pass{.leaf = leaf, .reads = reads, .writes = writes, .columns = digits[axis].weight};
  pass.loops.reserve(digits.size() - 1);
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const Digit& digit = digits[i];
    std::int64_t column = i >= axis ? digit.weight : 0;
    if (pass.columns == 1) column = digit.frequency_weight;
    const Extent extent{digit.length, {digit.stride(reads), digit.stride(writes), column}};
    if (i == axis) {
      pass.axis = extent;
    } else {
      pass.loops.push_back(extent);
    }
  }
  return pass;
}

// Scratch keeps the order of the output's strides, so that it coalesces as the output does.
std::vector<Digit> factor_digits(const Task& task, const Recipe& recipe, bool has_ring) {
  std::int64_t inner_members = task.bundle.length;
  for (const Dimension& loop : task.loops) {
    if (std::abs(loop.output_stride) < std::abs(task.axis().output_stride) && !has_ring) {
      inner_members *= loop.length;
    }
  }
  std::vector<Digit> digits;
  digits.reserve(recipe.leaves.size() + 1 + task.loops.size());
  std::int64_t done = 1;
  for (const Leaf& leaf : recipe.leaves) {
    const std::int64_t weight = recipe.length / done / leaf.length;
    digits.push_back({leaf.length, weight * task.axis().input_stride,
                      done * task.axis().output_stride, done * inner_members, weight, done});
    done *= leaf.length;
  }
  if (const auto [width, input, output] = task.bundle; width > 1) {
    digits.push_back({width, input, output, 1});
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

// Pass i of a recipe of factors.
Pass factor_pass(const Recipe& recipe, std::span<const Digit> digits, std::size_t i, Buffer between,
                 std::size_t lane_candidates) {
  const std::size_t last = recipe.leaves.size() - 1;
  const Leaf& leaf = recipe.leaves[i];
  Pass pass = pass_along(leaf, digits, i, i == 0 ? Buffer::source : between,
                         i == last ? Buffer::target : between);
  if (leaf.schedule.flow == Flow::round_trip) {
    pass.signal_length = leaf.length;
    pass.convolution = {leaf.schedule.length()};
  }
  if (leaf.schedule.arrangement == Arrangement::mirrored) {
    take_mirrored_lanes(pass, last);
  } else if (recipe.has_far_lanes && !pass.loops.empty()) {
    const auto longest = std::ranges::max_element(pass.loops, {}, &Extent::length);
    std::rotate(pass.loops.begin(), longest, longest + 1);
    take_lanes(pass, 1);
  } else {
    take_lanes(pass, lane_candidates);
  }
  return pass;
}

}  // namespace

Slice lower_factors(const Task& task, const Recipe& recipe) {
  const std::size_t count = recipe.leaves.size();
  const Buffer between =
      count == 1 || recipe.is_clustered() ? Buffer::target : task.between_passes();
  const bool has_ring = between == Buffer::scratch && recipe.is_fused() && count == 2;
  const std::vector<Digit> digits = factor_digits(task, recipe, has_ring);

  Slice slice{.scratch_elements =
                  between == Buffer::scratch && !has_ring ? recipe.length * task.members() : 0};
  slice.launches.reserve(count);
  if (recipe.is_fused()) {
    const std::vector<Digit> order =
        count == 2 ? digits : with_unit_first(digits, count - 1, recipe.fused_width);
    const std::size_t unit_loops = count == 2 && task.bundle.length == 1 ? 1 : 2;
    const std::int64_t unit = order[0].length * order[1].length * recipe.fused_width;
    const std::int64_t slot = has_ring ? unit * task.bundle.length : 0;
    Launch& launch = slice.launches.emplace_back();
    for (const std::size_t i : {0, 1})
      launch.passes.push_back(factor_pass(recipe, order, i, between, unit_loops));
    if (!recipe.is_clustered()) {
      launch.fusion = {.units = recipe.length / unit * task.members(), .slot_elements = slot};
    }
  }
  for (std::size_t i = recipe.is_fused() ? 2 : 0; i < count; ++i) {
    slice.launches.emplace_back().passes.push_back(
        factor_pass(recipe, digits, i, between, digits.size() - 1));
  }
  return slice;
}

// The convolution's spectrum is never seen, so no pass transposes: each digit stays where it is in
// a contiguous padded row, and the filter is stored in that order.
Slice lower_long_bluestein(const Task& task, const Recipe& recipe) {
  const std::size_t core = recipe.leaves.size() / 2;
  const std::int64_t padded = recipe.padded_length();
  std::vector<Digit> digits;
  digits.reserve(core + 1 + task.loops.size());
  decltype(Pass::convolution) lengths;
  std::int64_t weight = padded;
  for (std::size_t i = 0; i <= core; ++i) {
    lengths.push_back(recipe.leaves[i].length);
    weight /= lengths.back();
    digits.push_back({lengths.back(), weight * task.axis().input_stride,
                      weight * task.axis().output_stride, weight, weight});
  }
  Slice slice{.scratch_elements = padded};
  slice.launches.reserve(recipe.leaves.size());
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
    take_lanes(pass, core);
    slice.launches.emplace_back().passes.push_back(std::move(pass));
  }
  return slice;
}

// Every bin of the first half is a lane, and a column of its own.
Slice lower_exchange(const Task& task, const Recipe& recipe) {
  const auto [bins, input, output] = task.axis();
  Pass pass{.leaf = recipe.leaves.front(),
            .axis = {1, {bins * input, bins * output, bins}},
            .lanes = {bins / 2 + 1, {input, output, 1}}};
  for (const Dimension& loop : task.loops) {
    pass.loops.push_back({loop.length, {loop.input_stride, loop.output_stride}});
  }
  return {.launches = {{.passes = {pass}}}};
}

}  // namespace kilnfft::detail
