#include "lib/joint_axes.hpp"

#include <algorithm>
#include <optional>

#include "lib/model/number_theory.hpp"
#include "lib/model/search.hpp"

namespace kilnfft::detail {
namespace {

// Positions in Task::axes, from `first` up to but not including `end`.
struct Run {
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
    const std::int64_t line = rank_ == 2 ? 128 / element_bytes(task.precision) : 1;
    for (int slower = 0; slower < rank_; ++slower) {
      ring_strides_.at(by_speed(slower)) = slot_elements_;
      slot_elements_ = round_up(slot_elements_ * bins(by_speed(slower)), line);
    }
  }

  [[nodiscard]] int row_axis() const { return by_speed(0); }
  [[nodiscard]] std::int64_t slot_elements() const { return slot_elements_; }

  // The rows, and the planes of a volume, go to one pass; the slowest axis goes to the other.
  [[nodiscard]] std::vector<Run> runs(bool is_fused) const {
    if (!is_fused) return {{0, rank_}};
    const int boundary = row_axis() == 0 ? rank_ - 1 : 1;
    return {{0, boundary}, {boundary, rank_}};
  }

  // Absent if the lines of some axis are not evenly spaced.
  [[nodiscard]] std::optional<Pass> pass(Run run) const {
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
                 {stride(run.first, pass.reads), stride(run.end - 1, pass.writes)}};
    pass.box_lanes = {box_input->count, {box_input->stride, box_output->stride}};
    pass.lanes = {input->count, {input->stride, output->stride}};
    for (const Dimension& loop : task_.loops) {
      pass.loops.push_back({loop.length, {stride(loop, pass.reads), stride(loop, pass.writes)}});
    }
    if (run.size() == rank_) pass.take_lanes(Order::along, Order::along, pass.loops.size());
    return pass;
  }

  [[nodiscard]] PassRequest request(Run run, const Pass& pass) const {
    const auto side = [&](int axis, Pairing pairing) {
      const bool is_paired = run.contains(row_axis()) && task_.pairing == pairing;
      return Side{axis == row_axis() ? Order::along : Order::across,
                  is_paired ? Step::paired : Step::direct};
    };
    PassRequest request{.input = side(run.first, Pairing::merge),
                        .output = side(run.end - 1, Pairing::split),
                        .arrangement = run.size() > 1 ? Arrangement::box : Arrangement::even,
                        .input_stride = pass.axis.strides.input,
                        .output_stride = pass.axis.strides.output};
    for (int axis = run.first; axis < run.end; ++axis) {
      request.length *= task_.axes[axis].length;
      if (run.size() > 1) request.box.push_back(static_cast<int>(task_.axes[axis].length));
    }
    const device::Strides rows = (run.size() > 1 ? pass.box_lanes : pass.lanes).strides;
    request.traffic = {
        .transforms = pass.transform_count(),
        .lanes = pass.lanes.length,
        .length = request.length,
        .input_pitch = run.first == row_axis() ? rows.input : request.input_stride,
        .output_pitch = run.end - 1 == row_axis() ? rows.output : request.output_stride,
        .input_format = run.first == 0 ? task_.conversion.input : Format{},
        .output_format = run.end == rank_ ? task_.conversion.output : Format{}};
    return request;
  }

 private:
  [[nodiscard]] int by_speed(int rank) const {
    return task_.pairing == Pairing::merge ? rank_ - 1 - rank : rank;
  }
  // The elements along an axis while another is transformed.
  [[nodiscard]] std::int64_t bins(int axis) const {
    return task_.axes[axis].length + (axis == row_axis() && task_.pairing != Pairing::none ? 1 : 0);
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

// A request for each pass, or none.
std::vector<PassRequest> requests(const Geometry& geometry, bool is_fused) {
  std::vector<PassRequest> found;
  for (const Run run : geometry.runs(is_fused)) {
    const std::optional<Pass> pass = geometry.pass(run);
    if (!pass) return {};
    found.push_back(geometry.request(run, *pass));
    if (found.back().length > max_tile_points) return {};
  }
  return found;
}

}  // namespace

Recipe choose_joint_axes(const Task& task, LeafChooser& chooser) {
  Recipe best{
      .algorithm = Algorithm::joint_axes, .length = count_of(task.axes), .microseconds = never};
  const Geometry geometry(task);
  const Dimension& rows = task.axes[geometry.row_axis()];
  const std::int64_t unit_bytes = geometry.slot_elements() * element_bytes(task.precision);
  if (rows.length == 1 || rows.input_stride != 1 || rows.output_stride != 1 ||
      task.conversion.bins > 0 || unit_bytes > task.most_unit_bytes(chooser.device())) {
    return best;
  }
  if (const auto box = requests(geometry, false); !box.empty()) {
    const Choice choice = chooser.direct(box[0]);
    best.leaves = {choice.leaf};
    best.microseconds = choice.microseconds;
  }
  if (best.microseconds < CostModel::least_microseconds(chooser.device(), 2 * task.bytes(), 2)) {
    return best;
  }
  if (const auto passes = requests(geometry, true); !passes.empty()) {
    const Family family = task.axes.size() == 2 ? Family::fused_plane : Family::fused_volume;
    const FusedChoice choice = chooser.fused(family, passes[0], passes[1], unit_bytes);
    if (choice.microseconds < best.microseconds) {
      best.leaves = {choice.producer, choice.consumer};
      best.microseconds = choice.microseconds;
    }
  }
  return best;
}

Slice lower_joint_axes(const Task& task, const Recipe& recipe, const DeviceDescription& device) {
  const Geometry geometry(task);
  Launch launch;
  for (const Run run : geometry.runs(recipe.is_fused())) {
    Pass pass =
        geometry.pass(run).value();  // NOLINT(bugprone-unchecked-optional-access): chosen so
    pass.leaf = recipe.leaves.at(launch.passes.size());
    launch.passes.push_back(pass);
  }
  if (recipe.is_fused()) {
    const bool has_ring = task.between_axes == Buffer::scratch;
    launch.fuse(task.members(), has_ring ? geometry.slot_elements() : 0, device);
  }
  return {{launch}, launch.fusion.slot_elements * launch.fusion.ring_slots};
}

}  // namespace kilnfft::detail
