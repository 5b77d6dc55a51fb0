// Cooley and Tukey's split of a length into factors, a pass for each; see digits.hpp. The first two
// may share a launch, with what lies between them in L2. The last may be a convolution, and so may
// the first if there are only two. It applies to any length with a factor that a block can do.
#include <algorithm>
#include <cmath>

#include "lib/algorithms/digits.hpp"
#include "lib/model/kernel/candidates.hpp"
#include "lib/model/kernel/number_theory.hpp"

namespace kilnfft::detail {
namespace {

class Proposer {
 public:
  explicit Proposer(RecipeSearch& search)
      : search_(search),
        task_(search.task()),
        n_(task_.axis().length),
        input_order_(order_of(task_, &Dimension::input_stride)),
        output_order_(order_of(task_, &Dimension::output_stride)) {}

  void propose() && {
    // The columns of a first pass can be mirrored only while they are one digit.
    const int most = task_.input.pairs ? 2 : most_passes;
    for (int passes = 2; passes <= most && search_.may_take({passes}); ++passes) {
      const double before = search_.best_microseconds();
      if (search_.may_take({passes, true})) probe_fixed_fusions(passes);
      hopes_ = {.fused = !search_.is_brief()};
      probe_splits({}, n_, passes);
      if (search_.is_brief() && passes == 3 && !search_.is_last_resort()) break;
      // If one more pass was far from helping, two will not.
      if (!hopes_.fused && !hopes_.plain && search_.best_microseconds() == before &&
          n_ <= max_tile_points)
        break;
    }
  }

 private:
  [[nodiscard]] Recipe factors(const Lengths& lengths, Coupling coupling = Coupling::none) const {
    Recipe recipe{&algorithms::split, n_, sketch_factors(task_, lengths), coupling};
    if (coupling == Coupling::l2)
      recipe.leaves[0].interpreters = recipe.leaves[1].interpreters = Family::any_fused;
    return recipe;
  }

  [[nodiscard]] bool can_fuse() const {
    return task_.between_passes() != Buffer::source && input_order_ == output_order_;
  }

  // The splits that begin as a fixed kernel does, however uneven they are.
  void probe_fixed_fusions(int passes) {
    if (!can_fuse() || passes > 3 || input_order_ != Order::along) return;
    for (const KernelSpec& kernel : search_.model().kernels_of(Family::fused, task_.precision)) {
      const std::int64_t rest = n_ / kernel.points();
      const bool is_last = passes == 2;
      if (n_ % kernel.points() != 0 || (rest == 1) != is_last || rest > longest_column ||
          kernel.schedule.takes_bins() != task_.input.pairs ||
          kernel.consumer.makes_bins() != (is_last && task_.output.pairs) ||
          !does_ends(kernel, task_.input.format, is_last ? task_.output.format : Format{})) {
        continue;
      }
      Lengths lengths{kernel.schedule.length(), kernel.consumer.length(), rest};
      lengths.resize(passes);
      if (std::ranges::count(fixed_fusions_, lengths) > 0) continue;
      probe_fused(lengths);
      fixed_fusions_.push_back(std::move(lengths));
    }
  }

  // For the next pass. A pairing mirrors the pass that meets the bins, and a mirrored one
  // should be the shorter, as only half of its lanes are neighbours.
  [[nodiscard]] double ideal_factor(std::int64_t rest, int passes) const {
    const double skew = task_.output.pairs ? mirror_skew : 1 / mirror_skew;
    const bool has_mirror = passes == 2 && task_.pairs();
    return std::pow(static_cast<double>(rest) * (has_mirror ? skew : 1), 1.0 / passes);
  }

  // Whether a kernel could convolve the first of two factors, and the second needs that too.
  [[nodiscard]] bool needs_two_convolutions(std::int64_t first) const {
    const auto openings = search_.model().kernels_of(Family::bluestein_opening, task_.precision);
    return !openings.empty() && 2 * first <= openings.back().points() &&
           n_ / first <= longest_column && !search_.kernels().can_do_directly(n_ / first);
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
    const bool is_hurried = search_.is_brief() && (total_passes > 2 || !task_.pairs());
    int tries_left = (is_hurried ? hurried_factor_tries : factor_tries).at(total_passes);
    chosen.push_back(0);
    for (const std::int64_t factor : nearest(factors, ideal_factor(rest, passes), factors.size())) {
      if (!search_.kernels().can_do_directly(factor) &&
          (total_passes > 2 || !needs_two_convolutions(factor)))
        continue;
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
        search_.kernels().can_do_directly(lengths[1]))
      probe_fused(lengths);
    // A split that ends in a convolution says little about the others.
    if (hopes_.plain && search_.may_take({passes}))
      hopes_.plain = search_.probe(factors(lengths)) ||
                     (passes == 2 && !search_.kernels().can_do_directly(lengths[1]));
  }

  // What passes through L2 as a unit is the first two digits of some neighbouring columns, or the
  // whole of some neighbouring members of an interleaved batch.
  void probe_fused(const Lengths& lengths) {
    const bool is_interleaved = input_order_ == Order::across;
    if (is_interleaved && (lengths.size() > 2 || task_.pairs())) {
      hopes_.fused = false;
      return;
    }
    const std::int64_t most = task_.most_unit_bytes(search_.device()) /
                              (lengths[0] * lengths[1] * element_bytes(task_.precision));
    Recipe recipe = factors(lengths, Coupling::l2);
    if (!is_interleaved && lengths.size() == 2) {
      hopes_.fused = most >= 1 && search_.probe(recipe);
      return;
    }
    Lengths widths = divisors(is_interleaved ? task_.loops.front().length : lengths.back());
    std::erase_if(widths, [&](std::int64_t width) {
      return 2 * width > most || (is_interleaved && width == 1);
    });
    hopes_.fused = widths.empty() && !is_interleaved;
    for (const std::int64_t width :
         nearest(widths, static_cast<double>(most) / ideal_units, unit_tries)) {
      (is_interleaved ? recipe.options.fused_members : recipe.options.fused_width) = width;
      hopes_.fused = search_.probe(recipe) || hopes_.fused;
    }
  }

  RecipeSearch& search_;
  const Task& task_;
  std::int64_t n_;
  Order input_order_;
  Order output_order_;
  std::vector<Lengths> fixed_fusions_;  // that have been probed
  // Whether more splits into the same number of passes are worth a try.
  struct {
    bool fused = true;
    bool plain = true;
  } hopes_;
};

void propose(RecipeSearch& search) {
  if (is_one_axis(search.task())) Proposer(search).propose();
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

Slice lower(const Task& task, const Recipe& recipe) {
  const std::size_t count = recipe.leaves.size();
  const bool is_fused = recipe.coupling == Coupling::l2;
  const Buffer between = task.between_passes();
  const bool has_ring = between == Buffer::scratch && is_fused && count == 2;
  const std::vector<Digit> digits = factor_digits(task, recipe, has_ring);

  Slice slice;
  if (between == Buffer::scratch && !has_ring)
    slice.scratch_bytes = recipe.length * task.members() * element_bytes(task.precision);
  slice.launches.reserve(count);
  if (is_fused) {
    const std::vector<Digit> order =
        count == 2 ? digits : with_unit_first(digits, count - 1, recipe.options.fused_width);
    const std::size_t unit_loops = count == 2 && task.bundle.length == 1 ? 1 : 2;
    const std::int64_t unit = order[0].length * order[1].length * recipe.options.fused_width;
    const std::int64_t slot = has_ring ? unit * task.bundle.length : 0;
    Launch& launch = slice.launches.emplace_back();
    for (const std::size_t i : {0, 1})
      launch.passes.push_back(factor_pass(recipe, order, i, between, unit_loops));
    launch.fusion = {.units = recipe.length / unit * task.members(), .slot_elements = slot};
  }
  for (std::size_t i = is_fused ? 2 : 0; i < count; ++i) {
    slice.launches.emplace_back().passes.push_back(
        factor_pass(recipe, digits, i, between, digits.size() - 1));
  }
  return slice;
}

}  // namespace

const Algorithm algorithms::split{propose, lower, describe_split};

}  // namespace kilnfft::detail
