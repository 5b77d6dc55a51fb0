#include "perf/workloads/exercise.hpp"

#include <algorithm>
#include <stdexcept>

#include "lib/algorithms/algorithms.hpp"
#include "lib/gpu/registry.hpp"

namespace workloads {
namespace {

using namespace kilnfft;
using namespace kilnfft::detail;

// The family's first kernel of this variant, and of this length or any.
Leaf find_partner(const KernelSpec& kernel, Family family, Variant variant, int length) {
  for (const KernelSpec& other : registry()) {
    if (other.family == family && other.precision == kernel.precision && other.variant == variant &&
        (length == 0 || other.points() == length)) {
      return Leaf::of(other);
    }
  }
  throw std::invalid_argument("the catalogue has no partner for " + kernel.name());
}

// `kernel` if it is of this family. Another is plain, unless it must convert the other end of the
// same data.
Leaf partner(const KernelSpec& kernel, Family family, int length = 0) {
  if (kernel.family == family) return Leaf::of(kernel);
  Variant variant = Variant::plain;
  if (row_of(kernel.variant).input.is_narrow) variant = Variant::narrowing;
  if (row_of(kernel.variant).output.is_narrow) variant = Variant::widening;
  if (kernel.variant == Variant::general &&
      std::ranges::count(row_of(family).variants, Variant::general) > 0)
    variant = Variant::general;
  return find_partner(kernel, family, variant, length);
}

// A general kernel gets the longest odd real length, which fills two thirds of its convolution.
std::int64_t signal_length(const KernelSpec& kernel, std::int64_t padded) {
  if (kernel.variant != Variant::general) return padded / 2 - 1;
  return ((2 * padded + 1) / 3 - 1) | 1;
}

Recipe long_bluestein_with(const KernelSpec& kernel) {
  const Leaf descent =
      partner(kernel, Family::chirp_in, kernel.schedule.flow == Flow::ascend ? kernel.points() : 0);
  Recipe recipe{.algorithm = &algorithms::convolution,
                .leaves = {descent, partner(kernel, Family::convolve),
                           partner(kernel, Family::chirp_out, descent.schedule.length())}};
  recipe.length = signal_length(kernel, recipe.padded_length());
  return recipe;
}

Recipe recipe_with(const KernelSpec& kernel) {
  const FamilyRow& row = row_of(kernel.family);
  const Schedule& schedule = kernel.schedule;
  const bool is_whole_convolution = schedule.input.is_chirped() && schedule.output.is_chirped();
  if (!is_whole_convolution && (schedule.convolves() || schedule.input.is_chirped()))
    return long_bluestein_with(kernel);

  Recipe recipe{.leaves = {Leaf::of(kernel)},
                .coupling = row.coupling,
                .links = static_cast<std::size_t>(kernel.rank())};
  if (is_whole_convolution) recipe.leaves[0].length = signal_length(kernel, kernel.points());
  if (has_two_passes(kernel.family)) {
    recipe.leaves.push_back(Leaf::consumer_of(kernel));
  } else if (row.in_columns && is_whole_convolution) {
    recipe.leaves.push_back(partner(kernel, Family::columns, 64));
  } else if (row.in_columns || schedule.arrangement == Arrangement::mirrored) {
    recipe.leaves = {
        row.in_columns ? Leaf::of(kernel) : partner(kernel, Family::opening, kernel.points()),
        row.in_columns ? partner(kernel, Family::columns, kernel.points()) : Leaf::of(kernel)};
  }
  recipe.algorithm = recipe.leaves.size() == 1 ? &algorithms::direct : &algorithms::split;
  if (kernel.rank() > 1) recipe.algorithm = &algorithms::grid;
  if (row.coupling == Coupling::cluster) recipe.algorithm = &algorithms::cluster;
  recipe.length = recipe.padded_length();
  return recipe;
}

// Makes it one task of a 16-bit grid, whose shortest kernel for the other axis converts the other
// end.
void add_other_axis(Exercise& exercise) {
  const KernelSpec& kernel = *exercise.recipe.leaves[0].kernel;
  const bool widens = row_of(kernel.variant).input.is_narrow;
  Leaf other;
  if (kernel.family != Family::columns) {
    other = partner(kernel, Family::columns);
    exercise.lengths.insert(exercise.lengths.begin(), other.length);
  } else if (widens) {
    other = find_partner(kernel, Family::rows, Variant::narrowing_c2r, 0);
    exercise.lengths.push_back(2 * other.length);
    exercise.kind = Kind::complex_to_real;
  } else {
    other = partner(kernel, Family::rows);
    exercise.lengths.push_back(other.length);
  }
  (widens ? exercise.after : exercise.before) = {{&algorithms::direct, other.length, {other}}};
  exercise.reads_columns = exercise.writes_columns = false;
}

}  // namespace

Strategy Exercise::strategy() const {
  Recipes all = before;
  all.push_back(recipe);
  all.insert(all.end(), after.begin(), after.end());
  return {all};
}

Problem Exercise::problem(std::int64_t batch, Placement placement) const {
  Problem made = Problem::packed(lengths, batch, precision, kind, placement);
  const auto interleave = [&](std::int64_t Dimension::* stride) {
    made.axes[0].*stride = batch;
    made.loops[0].*stride = 1;
  };
  if (reads_columns) interleave(&Dimension::input_stride);
  if (writes_columns) interleave(&Dimension::output_stride);
  return made;
}

Exercise exercise(const KernelSpec& kernel) {
  Exercise made{
      .recipe = recipe_with(kernel),
      .precision = row_of(kernel.variant).is_narrow() ? Precision::f16 : kernel.precision};
  const bool is_one_pass = made.recipe.algorithm == &algorithms::direct;
  made.reads_columns = is_one_pass && kernel.schedule.input.order == Order::across;
  made.writes_columns = is_one_pass && kernel.schedule.output.order == Order::across;
  made.lengths = {made.recipe.length};
  if (kernel.rank() > 1) {
    made.lengths.clear();
    std::vector<Leaf> leaves = made.recipe.leaves;
    if (row_of(kernel.variant).takes_bins) std::ranges::reverse(leaves);
    for (const Leaf& leaf : leaves) {
      for (const Radices& axis : axes_of(leaf.schedule))
        made.lengths.insert(made.lengths.begin(), length_of(axis));
    }
  }
  if (kernel.schedule.pairs() || kernel.consumer.pairs() || kernel.pairs_in_convolution())
    made.lengths.back() *= 2;
  if (row_of(kernel.variant).takes_bins) made.kind = Kind::complex_to_real;
  if (row_of(kernel.variant).makes_bins) made.kind = Kind::real_to_complex;
  if (kernel.variant == Variant::general && made.lengths[0] % 2 != 0) {
    made.kind = Kind::real_to_complex;
  } else if (kernel.variant == Variant::general && kernel.precision == Precision::f32) {
    made.precision = Precision::f16;
  }
  if (row_of(kernel.variant).input != row_of(kernel.variant).output &&
      made.recipe.algorithm != &algorithms::split)
    add_other_axis(made);
  return made;
}

}  // namespace workloads
