// One pass: a block does whole transforms of one axis, by their definition in stages or, through
// convolution.cpp, as a convolution. It applies to any length that fits a tile.
#include "lib/algorithms/boxes.hpp"
#include "lib/algorithms/digits.hpp"
#include "lib/model/kernel/candidates.hpp"
#include "lib/model/kernel/occupancy.hpp"

namespace kilnfft::detail {
namespace {

bool has_own_kernel(const RecipeSearch& search) {
  if (!search.has_any()) return false;
  const KernelSpec& kernel = *search.best().best().leaves.front().kernel;
  return !search.options().refines ||
         (is_fixed(kernel.family) && kernel.variant != Variant::general &&
          kernel.schedule.flow == Flow::descend);
}

void propose(RecipeSearch& search) {
  const Task& task = search.task();
  const std::int64_t n = task.axis().length;
  if (!is_one_axis(task)) return;
  Recipe recipe{&algorithms::direct, n, sketch_factors(task, {&n, 1})};
  const Schedule& outline = recipe.leaves.front().schedule;
  const Leaf box = sketch_box(task, task.axes, outline.input, outline.output);
  if (n > max_tile_points) return probe_in_cluster(search, algorithms::direct, box);
  search.probe(recipe);
  const bool is_served = has_own_kernel(search);
  if (n > 1 && !is_served) search.probe({&algorithms::direct, n, {box}});
  if (!is_served || !outline.goes_along()) probe_in_cluster(search, algorithms::direct, box);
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
