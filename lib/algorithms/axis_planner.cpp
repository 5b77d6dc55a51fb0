#include "lib/algorithms/axis_planner.hpp"

#include <algorithm>
#include <cmath>

#include "lib/algorithms/long_bluestein.hpp"
#include "lib/model/kernel/candidates.hpp"
#include "lib/model/kernel/occupancy.hpp"

namespace kilnfft::detail {
namespace {

using Lengths = std::vector<std::int64_t>;

// Up to `count` of the increasing `lengths`, those nearest in ratio to `ideal` first.
Lengths nearest(const Lengths& lengths, double ideal, std::size_t count) {
  Lengths found;
  auto above = std::ranges::lower_bound(lengths, ideal, {},
                                        [](auto length) { return static_cast<double>(length); });
  for (auto below = above; found.size() < std::min(count, lengths.size());) {
    const bool goes_down =
        above == lengths.end() ||
        (below != lengths.begin() && static_cast<double>(below[-1] * *above) >= ideal * ideal);
    found.push_back(goes_down ? *--below : *above++);
  }
  return found;
}

// Threads run along a transform if nothing else lies closer together in memory.
Order order_of(const Task& task, std::int64_t Dimension::* stride) {
  const bool is_closest = std::ranges::all_of(task.loops, [&](const Dimension& loop) {
    return loop.*stride == 0 || std::abs(task.axis().*stride) <= std::abs(loop.*stride);
  });
  return is_closest ? Order::along : Order::across;
}

Recipe exchange_for(const Task& task, const CostModel& model) {
  const std::int64_t pairs = task.axis().length / 2 + 1;
  const auto warps = ceil_div<std::int64_t>(pairs, std::int64_t{warp_size} * device::pair_batch);
  Schedule schedule{.precision = task.precision,
                    .input = {Order::across},
                    .output = {Order::across},
                    .threads = warp_size * static_cast<int>(std::min<std::int64_t>(warps, 4))};
  schedule.lanes = schedule.threads * device::pair_batch;
  (task.pairing == Pairing::merge ? schedule.input : schedule.output).step = Step::paired;
  return {Algorithm::exchange,
          task.axis().length,
          {{model.kernels_of(Family::exchange, task.precision).data(), schedule, 1}}};
}

class AxisPlanner {
 public:
  explicit AxisPlanner(RecipeSearch& search)
      : search_(search),
        task_(search.task()),
        n_(task_.axis().length),
        input_{order_of(task_, &Dimension::input_stride),
               task_.pairing == Pairing::merge ? Step::paired : Step::direct},
        output_{order_of(task_, &Dimension::output_stride),
                task_.pairing == Pairing::split ? Step::paired : Step::direct} {}

  void sketch() {
    const bool may_convert =
        search_.chooser().purpose() != Purpose::filter && task_.pairing == Pairing::none;
    if (n_ <= max_tile_points) probe_one_pass();
    if (may_convert && search_.chooser().means().clusters) probe_clusters();
    // A split of a length that a few radices cover would leave its tiles next to no work.
    if (n_ <= 8 * warp_size && search_.has_any()) return;
    // The columns of a first pass can be mirrored only while they are one digit.
    const int most = task_.pairing == Pairing::merge ? 2 : most_passes;
    for (int passes = 2; passes <= most && search_.may_take({passes}); ++passes) {
      const double before = search_.best_microseconds();
      if (search_.may_take({passes, true})) probe_fixed_fusions(passes);
      hopes_ = {.fused = !search_.is_brief()};
      probe_splits({}, n_, passes);
      if (search_.is_brief() && passes == 3 && (search_.has_any() || search_.has_limit())) break;
      // If one more pass was far from helping, two will not.
      if (!hopes_.fused && !hopes_.plain && search_.best_microseconds() == before &&
          n_ <= max_tile_points)
        break;
    }
    const bool may_pad =
        !is_smooth(n_, largest_unpadded_prime) || (!search_.has_any() && !search_.has_limit());
    if (may_convert && may_pad && search_.may_take({3, false, 2})) sketch_long_bluestein(search_);
  }

 private:
  // A pass for each length. The first or, if the source may be overwritten, the last transposes.
  [[nodiscard]] Recipe factors(const Lengths& lengths, bool is_fused = false) const {
    const bool works_in_source = task_.between_passes() == Buffer::source;
    const bool is_split = lengths.size() > 1;
    Recipe recipe{.length = n_};
    for (std::size_t i = 0; i < lengths.size(); ++i) {
      const bool is_first = i == 0;
      const bool is_last = i + 1 == lengths.size();
      Schedule outline{task_.precision, Flow::descend, {Order::across}, {Order::across}};
      if (is_first) outline.input.step = input_.step;
      if (is_last) outline.output.step = output_.step;
      if (is_last && (works_in_source || !is_split)) outline.input.order = input_.order;
      if (is_first && (!works_in_source || !is_split)) outline.output.order = output_.order;
      if (is_split && (outline.splits() || outline.merges()))
        outline.arrangement = Arrangement::mirrored;
      recipe.leaves.push_back(Leaf::sketch(
          is_fused && i < 2 ? Family::any_fused : Family::any_transform, outline, lengths[i]));
    }
    return recipe;
  }

  // A short inner loop may leave a tile too few lanes to fill its warps.
  void probe_one_pass() {
    Recipe recipe = factors({n_});
    search_.probe(recipe);
    recipe.has_far_lanes = true;
    const auto& loops = task_.loops;
    if (loops.size() > 1 && loops.front().length < warp_size &&
        n_ * loops.front().length < warp_size * warp_size)
      search_.probe(recipe);
  }

  void probe_clusters() {
    const Conversion& conversion = task_.conversion;
    if (task_.axis().input_stride != 1 || task_.axis().output_stride != 1) return;
    for (const KernelSpec& kernel :
         std::ranges::equal_range(search_.model().kernels_of(Family::cluster, task_.precision), n_,
                                  {}, &KernelSpec::points)) {
      if (!kernel.converts(conversion.input, conversion.output)) continue;
      search_.probe({.length = n_, .leaves = {Leaf::of(kernel), Leaf::consumer_of(kernel)}});
    }
  }

  [[nodiscard]] bool can_fuse() const {
    return task_.between_passes() != Buffer::source && input_.order == output_.order;
  }

  // The splits that begin as a fixed kernel does, however uneven they are.
  void probe_fixed_fusions(int passes) {
    if (!can_fuse() || passes > 3 || input_.order != Order::along) return;
    for (const KernelSpec& kernel : search_.model().kernels_of(Family::fused, task_.precision)) {
      const std::int64_t rest = n_ / kernel.points();
      const bool is_last = passes == 2;
      if (n_ % kernel.points() != 0 || (rest == 1) != is_last || rest > longest_column ||
          kernel.schedule.merges() != (task_.pairing == Pairing::merge) ||
          kernel.consumer.splits() != (is_last && task_.pairing == Pairing::split) ||
          !kernel.converts(task_.conversion.input, is_last ? task_.conversion.output : Format{})) {
        continue;
      }
      Lengths lengths{kernel.schedule.length(), kernel.consumer.length(), rest};
      lengths.resize(passes);
      if (std::ranges::count(fixed_fusions_, lengths) > 0) continue;
      probe_fused(lengths);
      fixed_fusions_.push_back(std::move(lengths));
    }
  }

  // For the next pass. A split mirrors the last pass and a merge the first, and a mirrored one
  // should be the shorter, as only half of its lanes are neighbours.
  [[nodiscard]] double ideal_factor(std::int64_t rest, int passes) const {
    const double skew = task_.pairing == Pairing::split ? 2 : 0.5;
    const bool has_mirror = passes == 2 && task_.pairing != Pairing::none;
    return std::pow(static_cast<double>(rest) * (has_mirror ? skew : 1), 1.0 / passes);
  }

  // Extends `chosen` by `passes` factors of `rest`, trying the few most even ways.
  void probe_splits(Lengths chosen, std::int64_t rest, int passes) {
    if (passes == 1) {
      chosen.push_back(rest);
      if (rest <= max_tile_points) probe_split(chosen);
      return;
    }
    Lengths factors = divisors(rest);
    std::erase_if(factors, [&](std::int64_t factor) {
      return factor == 1 || factor == rest || factor > longest_column;
    });
    const int total_passes = passes + static_cast<int>(chosen.size());
    int tries_left = total_passes == 2 ? 8 : 6 - total_passes;
    if (total_passes > 2 && search_.is_brief()) tries_left = 1;
    chosen.push_back(0);
    for (const std::int64_t factor : nearest(factors, ideal_factor(rest, passes), factors.size())) {
      if (!search_.chooser().can_do_directly(factor)) continue;
      chosen.back() = factor;
      probe_splits(chosen, rest / factor, passes - 1);
      if (--tries_left == 0 || !search_.may_take({total_passes}) ||
          (!hopes_.fused && !hopes_.plain))
        break;
    }
  }

  void probe_split(const Lengths& lengths) {
    const int passes = static_cast<int>(lengths.size());
    hopes_.fused = hopes_.fused && can_fuse() && search_.may_take({passes, true});
    if (hopes_.fused && std::ranges::count(fixed_fusions_, lengths) == 0 &&
        search_.chooser().can_do_directly(lengths[1]))
      probe_fused(lengths);
    // A split that ends in a convolution says little about the others.
    if (hopes_.plain && search_.may_take({passes}))
      hopes_.plain = search_.probe(factors(lengths)) ||
                     (passes == 2 && !search_.chooser().can_do_directly(lengths[1]));
  }

  // What passes through L2 as a unit is the first two digits of some neighbouring columns, or the
  // whole of some neighbouring members of an interleaved batch.
  void probe_fused(const Lengths& lengths) {
    const bool is_interleaved = input_.order == Order::across;
    if (is_interleaved && (lengths.size() > 2 || task_.pairing != Pairing::none)) {
      hopes_.fused = false;
      return;
    }
    const std::int64_t most = task_.most_unit_bytes(search_.device()) /
                              (lengths[0] * lengths[1] * element_bytes(task_.precision));
    Recipe recipe = factors(lengths, true);
    if (!is_interleaved && lengths.size() == 2) {
      hopes_.fused = most >= 1 && search_.probe(recipe);
      return;
    }
    Lengths widths = divisors(is_interleaved ? task_.loops.front().length : lengths.back());
    std::erase_if(widths, [&](std::int64_t width) {
      return 2 * width > most || (is_interleaved && width == 1);
    });
    hopes_.fused = widths.empty() && !is_interleaved;
    for (const std::int64_t width : nearest(widths, static_cast<double>(most) / 6, 2)) {
      (is_interleaved ? recipe.fused_members : recipe.fused_width) = width;
      hopes_.fused = search_.probe(recipe) || hopes_.fused;
    }
  }

  RecipeSearch& search_;
  const Task& task_;
  std::int64_t n_;
  Side input_;
  Side output_;
  std::vector<Lengths> fixed_fusions_;  // that have been probed
  // Whether more splits into the same number of passes are worth a try.
  struct {
    bool fused = true;
    bool plain = true;
  } hopes_;
};

}  // namespace

void sketch_axis(RecipeSearch& search) {
  if (search.task().is_only_pairing) {
    search.probe(exchange_for(search.task(), search.model()));
  } else {
    AxisPlanner(search).sketch();
  }
}

}  // namespace kilnfft::detail
