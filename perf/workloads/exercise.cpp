#include "perf/workloads/exercise.hpp"

#include <algorithm>
#include <stdexcept>

#include "lib/gpu/registry.hpp"

namespace workloads {
namespace {

using namespace kilnfft;
using namespace kilnfft::detail;

// `kernel` if it is of this family, and else the family's first of this length, or of any. It is
// plain, unless it must convert the other end of the same data.
Leaf partner(const KernelSpec& kernel, Family family, int length = 0) {
  if (kernel.family == family) return Leaf::of(kernel);
  const bool converts = kernel.variant == Variant::general && has_variant(family, Variant::general);
  for (const KernelSpec& other : registry()) {
    if (other.family == family && other.precision == kernel.precision &&
        other.variant == (converts ? Variant::general : Variant::plain) &&
        (length == 0 || other.points() == length)) {
      return Leaf::of(other);
    }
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
                .leaves = {Leaf::of(kernel)}};
  if (kernel.family == Family::bluestein) recipe.leaves[0].length = kernel.points() / 2 - 1;
  if (kernel.family == Family::opening ||
      (kernel.family == Family::columns && splits(kernel.variant))) {
    recipe.leaves = {partner(kernel, Family::opening, kernel.points()),
                     partner(kernel, Family::columns, kernel.points())};
  }
  if (is_fused(kernel.family)) {
    recipe.leaves.push_back(Leaf::consumer_of(kernel));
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
                .precision = is_narrow(kernel.variant) ? Precision::f16 : kernel.precision};
  made.is_interleaved = kernel.family == Family::columns && made.recipe.leaves.size() == 1;
  made.lengths = {made.recipe.length};
  if (kernel.rank() > 1) {
    made.lengths.clear();
    for (const Leaf& leaf : made.recipe.leaves) {
      for (const Schedule& axis : axis_schedules(leaf.schedule))
        made.lengths.push_back(axis.length());
    }
    if (!merges(kernel.variant)) std::ranges::reverse(made.lengths);
  }
  if (splits(kernel.variant) || merges(kernel.variant)) made.lengths.back() *= 2;
  if (merges(kernel.variant)) made.kind = Kind::complex_to_real;
  if (splits(kernel.variant)) made.kind = Kind::real_to_complex;
  if (kernel.variant == Variant::general && made.lengths[0] % 2 != 0) {
    made.kind = Kind::real_to_complex;
  } else if (kernel.variant == Variant::general && kernel.precision == Precision::f32) {
    made.precision = Precision::f16;
  }
  return made;
}

}  // namespace workloads
