// One pass: a block does whole transforms of one axis, by their definition in stages or, through
// convolution.cpp, as a convolution. It applies to any length that fits a tile.
#include "lib/algorithms/digits.hpp"
#include "lib/model/kernel/candidates.hpp"
#include "lib/model/kernel/occupancy.hpp"

namespace kilnfft::detail {
namespace {

void propose(RecipeSearch& search) {
  const Task& task = search.task();
  const std::int64_t n = task.axis().length;
  if (!is_one_axis(task) || n > max_tile_points) return;
  Recipe recipe{&algorithms::direct, n, sketch_factors(task, {&n, 1})};
  search.probe(recipe);
  // A short inner loop may leave a tile too few lanes to fill its warps.
  recipe.options.has_far_lanes = true;
  const auto& loops = task.loops;
  if (loops.size() > 1 && loops.front().length < warp_size &&
      n * loops.front().length < warp_size * warp_size)
    search.probe(recipe);
}

Slice lower(const Task& task, const Recipe& recipe) {
  Slice slice;
  slice.launches.emplace_back().passes.push_back(
      factor_pass(recipe, factor_digits(task, recipe), 0, Buffer::target, task.loops.size()));
  return slice;
}

std::string describe(const Recipe& recipe) { return to_string(recipe.leaves.front()); }

}  // namespace

const Algorithm algorithms::direct{propose, lower, describe};

}  // namespace kilnfft::detail
