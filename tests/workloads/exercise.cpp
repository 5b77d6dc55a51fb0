#include "tests/workloads/exercise.hpp"

#include <algorithm>
#include <stdexcept>

#include "lib/leaf_chooser.hpp"

namespace workloads {
namespace {

using namespace kilnfft::detail;

Leaf leaf_of(const KernelSpec& kernel) {
  return {&kernel, kernel.schedule, kernel.schedule.length()};
}

// `kernel` if it is of this family, and else the family's first of this length, or of any.
Leaf partner(const KernelSpec& kernel, Family family, int length = 0) {
  if (kernel.family == family) return leaf_of(kernel);
  for (const KernelSpec& other : kernels_of(family, kernel.precision)) {
    if (length == 0 || other.schedule.length() == length) return leaf_of(other);
  }
  throw std::invalid_argument("the catalogue has no partner for " + kernel.name());
}

}  // namespace

Recipe exercise(const KernelSpec& kernel) {
  const int length = kernel.schedule.length();
  switch (kernel.family) {
    case Family::rows: return {.length = length, .leaves = {leaf_of(kernel)}};
    case Family::bluestein:
      return {.length = length / 2 - 1, .leaves = {{&kernel, kernel.schedule, length / 2 - 1}}};
    case Family::fused:
    case Family::cluster:
      return {.length = std::int64_t{length} * kernel.consumer.length(),
              .leaves = {leaf_of(kernel), {&kernel, kernel.consumer, kernel.consumer.length()}}};
    default: break;
  }
  const Leaf descent =
      partner(kernel, Family::chirp_in, kernel.family == Family::chirp_out ? length : 0);
  Recipe recipe{.algorithm = Algorithm::long_bluestein,
                .leaves = {descent, partner(kernel, Family::convolve),
                           partner(kernel, Family::chirp_out, descent.schedule.length())}};
  recipe.length = recipe.padded_length() / 2 - 1;
  return recipe;
}

}  // namespace workloads
