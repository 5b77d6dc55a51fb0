#include "lib/passes/chain.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <optional>

#include "lib/problem/arrays.hpp"
#include "lib/problem/validate.hpp"

namespace kilnfft::detail {
namespace {

// A sum on the way may exceed the result: a few times in a codelet or a split, and by the square
// root of the length in a convolution. So real and bf16 data is kept that far below the result,
// from its load to its store. f16 is far from overflowing fp32 anyway.
std::optional<double> input_gain(const Problem& problem, std::int64_t longest_convolution) {
  const bool is_bf16 = problem.precision == Precision::bf16;
  const bool is_safe =
      problem.precision == Precision::f16 && std::abs(problem.scale) <= FLT_MAX / 2;
  if (!is_bf16 && (!is_real(problem.kind) || is_safe)) return {};
  const int headroom_bits = 4 + (std::ilogb(longest_convolution) + 1) / 2;
  // A large scale comes first, so that undoing the gain cannot overflow it. A small one does for
  // bf16, which has bits to spare for what then underflows.
  const int scale_bits = std::max(std::ilogb(problem.scale), is_bf16 ? FLT_MIN_EXP - 1 : 0);
  return std::ldexp(1.0, scale_bits - headroom_bits);
}

}  // namespace

// Two samples would leave a transform of length 1, which no box has.
bool is_halved(const Problem& problem) {
  const std::int64_t samples = problem.axes.back().length;
  return is_real(problem.kind) && samples % 2 == 0 && samples > 2;
}

bool has_pairs(const Problem& problem) {
  if (!is_halved(problem)) return false;
  Array samples =
      problem.kind == Kind::real_to_complex ? input_array(problem) : output_array(problem);
  const bool has_neighbours = samples.indices.back().stride == 1;
  samples.indices.pop_back();
  return has_neighbours && std::ranges::all_of(samples.indices, [](const Array::Index& index) {
           return index.stride % 2 == 0;
         });
}

Chain::Chain(const Problem& problem, Options options)
    : Chain(problem, options, 1, count_of(problem.loops)) {}

Chain::Chain(Problem problem, Options options, double rounds, std::int64_t stashed_members)
    : problem_(std::move(problem)),
      options_(options),
      rounds_(rounds),
      stashed_members_(stashed_members),
      dimensions_(problem_.axes) {
  if (is_real(problem_.kind)) dimensions_.back().length = half_spectrum(dimensions_.back().length);
  dimensions_.insert(dimensions_.end(), problem_.loops.begin(), problem_.loops.end());
  lay_out_middle();
  add_steps();
}

// The real axis comes first, and the inverse retraces the steps.
void Chain::add_steps() {
  const bool has_real_axis = is_real(problem_.kind);
  if (has_real_axis) {
    const std::int64_t samples = problem_.axes.back().length;
    Step step{real_axis(), is_halved(problem_) ? samples / 2 : samples};
    if (options_.pairs_apart) steps_.push_back(step);
    if (is_halved(problem_)) {
      step.pairing = problem_.kind == Kind::real_to_complex ? Pairing::split : Pairing::merge;
    }
    step.is_only_pairing = options_.pairs_apart;
    steps_.push_back(step);
  }
  for (std::size_t axis = 0; axis < problem_.axes.size() - (has_real_axis ? 1 : 0); ++axis) {
    steps_.push_back({axis, problem_.axes[axis].length});
  }
  // Within the stash, a long axis would need a row of scratch too. At an end it has two buffers.
  const auto long_step = std::ranges::find_if(steps_, [&](const Step& step) {
    return (!has_real_axis || step.axis != real_axis()) &&
           step.length * element_bytes(working_precision(problem_.precision)) >
               workspace_budget_bytes / 2;
  });
  if (middle_ == Home::stash && long_step != steps_.end() && long_step != steps_.begin())
    std::rotate(long_step, long_step + 1, steps_.end());
  if (problem_.kind == Kind::complex_to_real) std::ranges::reverse(steps_);
}

// The stash keeps the order of the output's strides, so that it coalesces as the output does.
void Chain::lay_out_middle() {
  const bool ends_real = problem_.kind == Kind::complex_to_real;
  middle_strides_.reserve(dimensions_.size());
  for (const Dimension& each : dimensions_) {
    middle_strides_.push_back(ends_real ? each.input_stride : each.output_stride);
  }
  if (!is_narrow(problem_.precision) && (!ends_real || problem_.placement == Placement::in_place)) {
    return;
  }
  middle_ = Home::stash;
  std::vector<std::size_t> order(dimensions_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t i) { return std::abs(dimensions_[i].output_stride); });
  std::int64_t stride = 1;
  for (const std::size_t i : order) {
    middle_strides_[i] = stride;
    stride *= dimensions_[i].length;
  }
}

Task Chain::task(std::size_t first, std::size_t count) const {
  const bool starts = first == 0;
  const bool ends = first + count == size();
  const std::span steps = std::span(steps_).subspan(first, count);
  Task task = homes_of(starts, ends);
  task.is_only_pairing = steps.front().is_only_pairing;
  for (const Step& step : steps) task.pairing = std::max(task.pairing, step.pairing);
  task.conversion = conversion_of(starts, ends);

  std::vector<Dimension> dimensions = dimensions_;
  for (std::size_t i = 0; i < dimensions.size(); ++i) {
    if (!starts) dimensions[i].input_stride = middle_strides_[i];
    if (!ends) dimensions[i].output_stride = middle_strides_[i];
  }
  if (problem_.kind == Kind::real_to_complex ? starts
                                             : problem_.kind == Kind::complex_to_real && ends) {
    convert_real_end(task.conversion, dimensions);
  }
  task.axes.reserve(count);
  for (const Step& step : steps) {
    task.axes.push_back(dimensions[step.axis]);
    task.axes.back().length = step.length;
    dimensions[step.axis].length = 1;
  }
  // A box can crop an odd length's bins only where they meet global memory, so rows
  // that end up real come first.
  if (task.conversion.bins > 0 || task.conversion.output.form == Form::real)
    std::ranges::reverse(task.axes);
  task.loops = simplified_loops(std::move(dimensions));
  return task;
}

Task Chain::homes_of(bool starts, bool ends) const {
  const bool has_stash = middle_ == Home::stash;
  Task task{.precision = working_precision(problem_.precision),
            .source = starts ? Home::input : middle_,
            .target = ends ? Home::output : middle_,
            .rounds = rounds_};
  task.is_in_place = task.source == task.target || (problem_.placement == Placement::in_place &&
                                                    (!has_stash || (starts && ends)));
  if (ends && (has_stash || problem_.kind == Kind::complex_to_real)) {
    task.between_axes = starts && has_stash ? Buffer::scratch : Buffer::source;
  }
  if (has_stash && !(starts && ends))
    task.scratch_budget -= stash_bytes() - member_bytes() + counter_room_bytes;
  return task;
}

Conversion Chain::conversion_of(bool starts, bool ends) const {
  Conversion conversion{.input = {.is_narrow = starts && is_narrow(problem_.precision)},
                        .output = {.is_narrow = ends && is_narrow(problem_.precision)},
                        .is_bf16 = problem_.precision == Precision::bf16,
                        .conjugates_input = is_inverse(problem_.kind),
                        .conjugates_output = is_inverse(problem_.kind)};
  const std::optional<double> gain = input_gain(problem_, options_.longest_convolution);
  const bool ever_splits = std::ranges::count(steps_, Pairing::split, &Step::pairing) > 0;
  if (starts) conversion.input_gain = gain.value_or(1);
  if (gain ? ends : starts)
    conversion.scale = problem_.scale / gain.value_or(1) / (ever_splits ? 2 : 1);
  return conversion;
}

// A halved length's samples go in pairs. Any other's are the real parts of a complex signal, half
// of whose bins are never stored if it is odd.
void Chain::convert_real_end(Conversion& conversion, std::vector<Dimension>& dimensions) const {
  const bool is_input = problem_.kind == Kind::real_to_complex;
  Format& samples = is_input ? conversion.input : conversion.output;
  const auto stride = is_input ? &Dimension::input_stride : &Dimension::output_stride;
  Dimension& axis = dimensions[real_axis()];
  if (!is_halved(problem_)) {
    samples.form = Form::real;
    if (problem_.axes.back().length == 2) return;
    (is_input ? conversion.output : conversion.input).form = Form::cropped;
    conversion.bins = axis.length;
    if (!is_input) conversion.scale *= 2;
  } else if (options_.moves_pairs) {
    for (Dimension& dimension : dimensions) dimension.*stride /= 2;
    axis.*stride = 1;
  } else {
    samples.form = Form::apart;
    conversion.imaginary_offset = axis.*stride;
    axis.*stride *= 2;
  }
}

std::vector<Part> Chain::parts(const DeviceDescription& device) const {
  if (middle_ != Home::stash || size() == 1) return {{problem_.loops}};
  const std::int64_t room = std::min(lasting_l2_bytes(device), workspace_budget_bytes / 2);
  return cut_batch(problem_.loops, std::max<std::int64_t>(room / member_bytes(), 1),
                   problem_.loops.size());
}

Chain Chain::of_part(const Part& part, const Part& largest) const {
  Problem problem = problem_;
  problem.loops = part.loops;
  const double rounds =
      static_cast<double>(count_of(problem_.loops)) / static_cast<double>(count_of(part.loops));
  return {std::move(problem), options_, rounds, count_of(largest.loops)};
}

Chain Chain::of_first_part(const DeviceDescription& device) const {
  if (middle_ != Home::stash) return *this;
  const Part first = parts(device).front();
  if (first.loops == problem_.loops) return *this;
  return of_part(first, first);
}

std::int64_t Chain::stash_bytes() const {
  return middle_ == Home::stash ? member_bytes() * stashed_members_ : 0;
}

std::int64_t Chain::member_bytes() const {
  return count_of(std::span(dimensions_).first(problem_.axes.size())) *
         element_bytes(working_precision(problem_.precision));
}

}  // namespace kilnfft::detail
