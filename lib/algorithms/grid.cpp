// Two or three neighbouring axes in one launch, so that they cross DRAM once: as a box in one
// block, or as two passes through L2, of which one may be a box. It applies where the rows are
// contiguous.
#include <array>
#include <optional>

#include "lib/algorithms/algorithms.hpp"
#include "lib/model/kernel/candidates.hpp"
#include "lib/model/kernel/number_theory.hpp"

namespace kilnfft::detail {
namespace {

// Positions in Task::axes, from `first` up to but not including `end`.
struct Axes {
  int first = 0;
  int end = 0;

  [[nodiscard]] int size() const { return end - first; }
  [[nodiscard]] bool contains(int axis) const { return first <= axis && axis < end; }
};

// Lines along some axis, if they lie a constant stride apart.
struct Lines {
  std::int64_t count = 1;
  std::int64_t stride = 0;
};

// A task's axes, with their strides in each buffer.
class Geometry {
 public:
  explicit Geometry(const Task& task) : task_(task), rank_(static_cast<int>(task.axes.size())) {
    // A plane's rows in the ring start on whole cache lines. A volume's must stay evenly spaced.
    const std::int64_t line = rank_ == 2 ? line_bytes / element_bytes(task.precision) : 1;
    for (int slower = 0; slower < rank_; ++slower) {
      ring_strides_.at(by_speed(slower)) = slot_elements_;
      slot_elements_ = round_up(slot_elements_ * bins(by_speed(slower)), line);
    }
  }

  [[nodiscard]] int row_axis() const { return by_speed(0); }
  [[nodiscard]] std::int64_t slot_elements() const { return slot_elements_; }

  // The rows, and the planes of a volume, go to one pass; the slowest axis goes to the other.
  [[nodiscard]] std::vector<Axes> runs(bool is_fused) const {
    if (!is_fused) return {{0, rank_}};
    const int boundary = row_axis() == 0 ? rank_ - 1 : 1;
    return {{0, boundary}, {boundary, rank_}};
  }

  // Absent if the lines of some axis are not evenly spaced.
  [[nodiscard]] std::optional<Pass> pass(Axes run) const {
    Pass pass{.reads = run.first == 0 ? Buffer::source : task_.between_axes,
              .writes = run.end == rank_ ? Buffer::target : task_.between_axes};
    const auto inside_but = [&](int along) {
      return [=](int axis) { return run.contains(axis) && axis != along; };
    };
    const auto outside = [&](int axis) { return !run.contains(axis); };
    const auto box_input = lines(inside_but(run.first), pass.reads);
    const auto box_output = lines(inside_but(run.end - 1), pass.writes);
    const auto input = lines(outside, pass.reads);
    const auto output = lines(outside, pass.writes);
    if (!box_input || !box_output || !input || !output) return {};

    pass.axis = {task_.axes[run.first].length,
                 {.input = stride(run.first, pass.reads),
                  .output = stride(run.end - 1, pass.writes),
                  .column = 1}};  // by which a cropped end numbers its bins
    pass.box_lanes = {box_input->count, {box_input->stride, box_output->stride}};
    pass.lanes = {input->count, {input->stride, output->stride}};
    for (const Dimension& loop : task_.loops) {
      pass.loops.push_back({loop.length, {stride(loop, pass.reads), stride(loop, pass.writes)}});
    }
    if (run.size() == rank_) pass.take_lanes(Order::along, Order::along, pass.loops.size());
    return pass;
  }

  [[nodiscard]] Leaf sketch(Axes run, Family interpreters) const {
    const auto side = [&](int axis, const End& end) {
      const Side plain{axis == row_axis() ? Order::along : Order::across};
      return end.pairs && run.contains(row_axis()) ? paired(plain) : plain;
    };
    Schedule outline{.precision = task_.precision,
                     .input = side(run.first, task_.input),
                     .output = side(run.end - 1, task_.output),
                     .arrangement = run.size() > 1 ? Arrangement::box : Arrangement::even};
    const auto axes = std::span(task_.axes).subspan(run.first, run.size());
    for (const Dimension& axis : outline.is_box() ? axes : axes.first(0)) {
      outline.radices.push_back(static_cast<int>(axis.length));
      outline.axis_digits.push_back(1);
    }
    return {nullptr, outline, count_of(axes), interpreters};
  }

 private:
  [[nodiscard]] int by_speed(int rank) const {
    return task_.ends_with_rows() ? rank_ - 1 - rank : rank;
  }
  // The elements along an axis while another is transformed.
  [[nodiscard]] std::int64_t bins(int axis) const {
    return task_.axes[axis].length + (axis == row_axis() && task_.pairs() ? 1 : 0);
  }

  static std::int64_t stride(const Dimension& dimension, Buffer buffer) {
    if (buffer == Buffer::scratch) return 0;
    return buffer == Buffer::source ? dimension.input_stride : dimension.output_stride;
  }
  [[nodiscard]] std::int64_t stride(int axis, Buffer buffer) const {
    return buffer == Buffer::scratch ? ring_strides_.at(axis) : stride(task_.axes[axis], buffer);
  }

  template <class Counts>
  [[nodiscard]] std::optional<Lines> lines(Counts counts, Buffer buffer) const {
    Lines found;
    for (int slower = 0; slower < rank_; ++slower) {
      const int axis = by_speed(slower);
      if (!counts(axis)) continue;
      if (found.count == 1) found.stride = stride(axis, buffer);
      if (stride(axis, buffer) != found.stride * found.count) return {};
      found.count *= bins(axis);
    }
    return found;
  }

  const Task& task_;
  int rank_;
  std::array<std::int64_t, device::max_box_axes> ring_strides_{};
  std::int64_t slot_elements_ = 1;
};

void propose(RecipeSearch& search) {
  const Task& task = search.task();
  if (task.axes.size() == 1) return;
  const Geometry geometry(task);
  const Dimension& rows = task.axes[geometry.row_axis()];
  const std::int64_t unit_bytes = geometry.slot_elements() * element_bytes(task.precision);
  if (rows.length == 1 || rows.input_stride != 1 || rows.output_stride != 1 ||
      unit_bytes > task.most_unit_bytes(search.device())) {
    return;
  }
  const bool has_real_parts =
      task.input.format.form == Form::real || task.output.format.form == Form::real;
  for (const Family family : {Family::any_transform, Family::any_fused}) {
    if (has_two_passes(family) && (has_real_parts || !search.may_take({2, true}))) return;
    Recipe recipe{.algorithm = &algorithms::grid,
                  .length = count_of(task.axes),
                  .coupling = row_of(family).coupling,
                  .links = task.axes.size()};
    bool is_possible = true;
    for (const Axes run : geometry.runs(has_two_passes(family))) {
      recipe.leaves.push_back(geometry.sketch(run, family));
      is_possible =
          is_possible && recipe.leaves.back().length <= max_tile_points && geometry.pass(run);
    }
    if (is_possible) search.probe(recipe);
  }
}

Slice lower(const Task& task, const Recipe& recipe) {
  const Geometry geometry(task);
  Slice slice;
  Launch& launch = slice.launches.emplace_back();
  for (const Axes run : geometry.runs(recipe.coupling == Coupling::l2)) {
    Pass pass = geometry.pass(run).value();  // NOLINT(bugprone-unchecked-optional-access): probed
    pass.leaf = recipe.leaves.at(launch.passes.size());
    launch.passes.push_back(std::move(pass));
  }
  if (recipe.coupling == Coupling::l2) {
    const bool has_ring = task.between_axes == Buffer::scratch;
    launch.fusion = {.units = task.members(),
                     .slot_elements = has_ring ? geometry.slot_elements() : 0};
  }
  return slice;
}

std::string describe(const Recipe& recipe) {
  if (recipe.coupling == Coupling::none) return to_string(recipe.leaves.front());
  return "fused(" + to_string(recipe.leaves[0]) + ", " + to_string(recipe.leaves[1]) + ")";
}

}  // namespace

const Algorithm algorithms::grid{propose, lower, describe};

}  // namespace kilnfft::detail
