#include "tests/workloads/exercise.hpp"

#include <algorithm>
#include <stdexcept>

#include "lib/leaf_chooser.hpp"

namespace workloads {
namespace {

using namespace kilnfft;
using namespace kilnfft::detail;

Leaf leaf_of(const KernelSpec& kernel) {
  return {&kernel, kernel.schedule, kernel.schedule.length()};
}

// `kernel` if it is of this family, and else the family's first of this length, or of any. It is
// plain, unless it must convert the other end of the same data.
Leaf partner(const KernelSpec& kernel, Family family, int length = 0) {
  if (kernel.family == family) return leaf_of(kernel);
  const Variant variant = has_variant(family, kernel.variant) ? kernel.variant : Variant::plain;
  for (const KernelSpec& other : kernels_of(family, kernel.precision)) {
    if (other.variant == variant && (length == 0 || other.points() == length)) return leaf_of(other);
  }
  throw std::invalid_argument("the catalogue has no partner for " + kernel.name());
}

Recipe long_bluestein_with(const KernelSpec& kernel) {
  const Leaf descent =
      partner(kernel, Family::chirp_in, kernel.family == Family::chirp_out ? kernel.points() : 0);
  Recipe recipe{.algorithm = Algorithm::long_bluestein,
                .leaves = {descent, partner(kernel, Family::convolve),
                           partner(kernel, Family::chirp_out, descent.schedule.length())}};
  recipe.length = recipe.padded_length() / 2 - 1;
  return recipe;
}

Recipe recipe_with(const KernelSpec& kernel) {
  if (kernel.family >= Family::chirp_in && kernel.family <= Family::chirp_out) {
    return long_bluestein_with(kernel);
  }
  Recipe recipe{.algorithm = kernel.rank() > 1 ? Algorithm::joint_axes : Algorithm::factors,
                .leaves = {leaf_of(kernel)}};
  if (kernel.family == Family::bluestein) recipe.leaves[0].length = kernel.points() / 2 - 1;
  if (kernel.family == Family::opening) {
    recipe.leaves.push_back(partner(kernel, Family::columns, kernel.points()));
  }
  if (is_fused(kernel.family)) {
    recipe.leaves.push_back({&kernel, kernel.consumer, kernel.consumer.length()});
  }
  recipe.length = recipe.padded_length();
  return recipe;
}

}  // namespace

Problem Exercise::problem(std::int64_t batch, Placement placement) const {
  Problem made = Problem::packed(lengths, batch, precision, kind, placement);
  if (is_interleaved) {
    made.axes[0].input_stride = made.axes[0].output_stride = batch;
    made.loops[0].input_stride = made.loops[0].output_stride = 1;
  }
  return made;
}

Exercise exercise(const KernelSpec& kernel) {
  Exercise made{.recipe = recipe_with(kernel),
                .precision = kernel.variant == Variant::narrow ? Precision::f16 : kernel.precision,
                .is_interleaved = kernel.family == Family::columns};
  made.lengths = {made.recipe.length};
  if (kernel.rank() > 1) {
    made.lengths.clear();
    for (const Leaf& leaf : made.recipe.leaves) {
      for (const Schedule& axis : axis_schedules(leaf.schedule)) made.lengths.push_back(axis.length());
    }
    if (kernel.variant != Variant::c2r) std::ranges::reverse(made.lengths);
  }
  if (kernel.variant == Variant::r2c || kernel.variant == Variant::c2r) made.lengths.back() *= 2;
  if (kernel.variant == Variant::c2r) made.kind = Kind::complex_to_real;
  // A general kernel gets an odd real length.
  if (kernel.variant == Variant::r2c || (kernel.variant == Variant::general && made.lengths[0] % 2 != 0)) {
    made.kind = Kind::real_to_complex;
  }
  return made;
}

}  // namespace workloads
