#include "lib/passes/chain.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "lib/problem/arrays.hpp"

namespace kilnfft::detail {
namespace {

EndOptions options_of(const Problem& problem, const Strategy& strategy) {
  EndOptions options{.moves_pairs = has_pairs(problem) && !strategy.is_for_unaligned};
  std::int64_t& longest = options.longest_convolution;
  for (const Recipe& recipe : strategy.recipes) {
    const Leaf& last = recipe.leaves.back();
    options.pairs_apart = options.pairs_apart || last.is_exchange();
    if (recipe.is_padded()) longest = std::max(longest, recipe.length);
    for (const Leaf& leaf : recipe.leaves) {
      if (leaf.schedule.flow == Flow::round_trip) longest = std::max(longest, leaf.length);
    }
  }
  return options;
}

}  // namespace

Chain::Chain(const CheckedProblem& problem, EndOptions options)
    : Chain(problem, options, 1, count_of(problem.loops)) {}

Chain::Chain(const CheckedProblem& problem, const Strategy& strategy)
    : Chain(problem, options_of(problem, strategy)) {}

Chain::Chain(Problem problem, EndOptions options, double rounds, std::int64_t stashed_members)
    : problem_(std::move(problem)),
      options_(options),
      rounds_(rounds),
      stashed_members_(stashed_members),
      dimensions_(problem_.axes) {
  if (is_real(problem_.kind)) dimensions_.back().length = half_spectrum(dimensions_.back().length);
  dimensions_.insert(dimensions_.end(), problem_.loops.begin(), problem_.loops.end());
  lay_out_middle();
  add_links();
}

// The real axis comes first, and the inverse retraces the links.
void Chain::add_links() {
  const bool has_real_axis = is_real(problem_.kind);
  if (has_real_axis) {
    const std::int64_t samples = problem_.axes.back().length;
    Link link{real_axis(), is_halved(problem_) ? samples / 2 : samples};
    if (options_.pairs_apart) links_.push_back(link);
    link.pairs = is_halved(problem_);
    link.is_only_pairing = options_.pairs_apart;
    links_.push_back(link);
  }
  for (std::size_t axis = 0; axis < problem_.axes.size() - (has_real_axis ? 1 : 0); ++axis) {
    links_.push_back({axis, problem_.axes[axis].length});
  }
  // Within the stash, a long axis would need a row of scratch too. At an end it has two buffers.
  const auto long_link = std::ranges::find_if(links_, [&](const Link& link) {
    return (!has_real_axis || link.axis != real_axis()) &&
           link.length * element_bytes(working_precision(problem_.precision)) >
               workspace_budget_bytes / 2;
  });
  if (middle_ == Home::stash && long_link != links_.end() && long_link != links_.begin())
    std::rotate(long_link, long_link + 1, links_.end());
  if (problem_.kind == Kind::complex_to_real) std::ranges::reverse(links_);
}

// The stash keeps the order of the output's strides, so that it coalesces as the output does.
void Chain::lay_out_middle() {
  const bool ends_real = problem_.kind == Kind::complex_to_real;
  middle_strides_.reserve(dimensions_.size());
  for (const Dimension& each : dimensions_) {
    middle_strides_.push_back(ends_real ? each.input_stride : each.output_stride);
  }
  if (output_holds_middle(problem_)) return;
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
  const std::span links = std::span(links_).subspan(first, count);
  Task task = homes_of(starts, ends);
  task.is_only_pairing = links.front().is_only_pairing;
  (problem_.kind == Kind::real_to_complex ? task.output : task.input).pairs =
      std::ranges::any_of(links, &Link::pairs);

  std::vector<Dimension> dimensions = dimensions_;
  for (std::size_t i = 0; i < dimensions.size(); ++i) {
    if (!starts) dimensions[i].input_stride = middle_strides_[i];
    if (!ends) dimensions[i].output_stride = middle_strides_[i];
  }
  set_ends(problem_, options_, task, dimensions);
  task.axes.reserve(count);
  for (const Link& link : links) {
    task.axes.push_back(dimensions[link.axis]);
    task.axes.back().length = link.length;
    dimensions[link.axis].length = 1;
  }
  // The links have the real axis at one end, and the others in order of their strides.
  if (problem_.kind == Kind::complex_to_real) std::ranges::reverse(task.axes);
  task.loops = simplified_loops(std::move(dimensions));
  return task;
}

std::vector<Task> Chain::tasks(const Recipes& recipes) const {
  std::vector<Task> all;
  std::size_t first = 0;
  for (const Recipe& recipe : recipes)
    all.push_back(task(std::exchange(first, first + recipe.links), recipe.links));
  return all;
}

Task Chain::homes_of(bool starts, bool ends) const {
  const bool has_stash = middle_ == Home::stash;
  Task task{.precision = working_precision(problem_.precision),
            .is_first = starts,
            .is_last = ends,
            .source = starts ? Home::input : middle_,
            .target = ends ? Home::output : middle_,
            .rounds = rounds_,
            .problem_bytes = rounds_ * static_cast<double>(count_of(dimensions_)) *
                             element_bytes(problem_.precision) *
                             (problem_.placement == Placement::in_place ? 1 : 2)};
  task.is_in_place = task.source == task.target || (problem_.placement == Placement::in_place &&
                                                    (!has_stash || (starts && ends)));
  if (ends && (has_stash || problem_.kind == Kind::complex_to_real)) {
    task.between_axes = starts && has_stash ? Buffer::scratch : Buffer::source;
  }
  if (has_stash && !(starts && ends))
    task.scratch_budget -= stash_bytes() - member_bytes() + counter_room_bytes;
  return task;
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
