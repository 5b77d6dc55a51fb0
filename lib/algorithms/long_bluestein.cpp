#include "lib/algorithms/long_bluestein.hpp"

#include <algorithm>
#include <cmath>

#include "lib/model/kernel/number_theory.hpp"

namespace kilnfft::detail {
namespace {

constexpr double most_padding = 2.5;

Variant variant_for(Format format) { return format.is_plain() ? Variant::plain : Variant::general; }

// With the two shortest outer lengths that are long enough.
void add_fixed(const Task& task, const CostModel& model, const KernelSpec& core, Recipes& recipes) {
  const std::int64_t n = task.axis().length;
  const auto ascents = model.kernels_of(Family::chirp_out, task.precision);
  int tries_left = 2;
  for (const KernelSpec& descent : model.kernels_of(Family::chirp_in, task.precision)) {
    const std::int64_t padded = std::int64_t{descent.points()} * core.points();
    // The fixed kernels index the signal in 32 bits.
    if (padded < 2 * n || padded > INT32_MAX ||
        descent.variant != variant_for(task.conversion.input))
      continue;
    const auto twins = std::ranges::equal_range(ascents, descent.points(), {}, &KernelSpec::points);
    const auto ascent =
        std::ranges::find(twins, variant_for(task.conversion.output), &KernelSpec::variant);
    if (ascent == twins.end()) continue;
    recipes.push_back(
        {Algorithm::long_bluestein, n, {Leaf::of(descent), Leaf::of(core), Leaf::of(*ascent)}});
    if (--tries_left == 0) break;
  }
}

Leaf sketch(const Task& task, Flow flow, Step input, Step output, std::int64_t length) {
  const Order order = flow == Flow::round_trip ? Order::along : Order::across;
  return Leaf::sketch(Family::any_convolution,
                      {task.precision, flow, {order, input}, {order, output}}, length);
}

// With outer lengths that are smooth and nearly equal.
void add_interpreted(const Task& task, std::int64_t core, int descents, Recipes& recipes) {
  Recipe recipe{Algorithm::long_bluestein,
                task.axis().length,
                {sketch(task, Flow::round_trip, Step::staged, Step::staged, core)}};
  for (int left = descents; left > 0; --left) {
    const std::int64_t rest = ceil_div(2 * recipe.length, recipe.padded_length());
    const auto least =
        std::max<std::int64_t>(2, left == 1 ? rest : std::lround(std::pow(rest, 1.0 / left)));
    if (least > longest_column) return;
    const std::int64_t length = smooth_numbers(least, 2 * least, 5).front();
    const Step end = left == 1 ? Step::staged_chirp : Step::staged;
    recipe.leaves.insert(recipe.leaves.begin(),
                         sketch(task, Flow::descend, end, Step::staged, length));
    recipe.leaves.push_back(sketch(task, Flow::ascend, Step::staged, end, length));
  }
  recipes.push_back(std::move(recipe));
}

void probe_in_turn(const Recipes& recipes, RecipeSearch& search) {
  const Task& task = search.task();
  int hopeless_left = 3;
  for (const Recipe& recipe : recipes) {
    const std::int64_t padded = recipe.padded_length();
    const double padding = static_cast<double>(padded) / static_cast<double>(recipe.length);
    // Workspace may hold no more padding than this, unless the whole of it is within the budget.
    if (padding > most_padding && padded * element_bytes(task.precision) > task.scratch_budget)
      continue;
    if (!search.may_take({static_cast<int>(recipe.leaves.size()), false, padding})) continue;
    if (!search.probe(recipe) && --hopeless_left == 0) return;
  }
}

}  // namespace

void sketch_long_bluestein(RecipeSearch& search) {
  const Task& task = search.task();
  Recipes recipes;
  for (const KernelSpec& core : search.model().kernels_of(Family::convolve, task.precision)) {
    add_fixed(task, search.model(), core, recipes);
  }
  std::ranges::stable_sort(recipes, {}, &Recipe::padded_length);
  probe_in_turn(recipes, search);
  // An interpreter is never near a fixed kernel's speed at this.
  for (int descents = 1;
       descents < most_passes && (recipes.empty() || (!search.has_any() && !search.has_limit()));
       ++descents) {
    Recipes sketches;
    for (const std::int64_t core : {1024, 4096, 256})
      add_interpreted(task, core, descents, sketches);
    probe_in_turn(sketches, search);
  }
}

void resketch_long_bluestein(const Recipe& recipe, RecipeSearch& search) {
  const Task& task = search.task();
  std::vector<Leaf> leaves = recipe.leaves;
  const std::int64_t length = leaves.front().length;
  if (task.conversion.input.form == Form::apart) {
    leaves.front() = sketch(task, Flow::descend, Step::staged_chirp, Step::staged, length);
  } else {
    leaves.back() = sketch(task, Flow::ascend, Step::staged, Step::staged_chirp, length);
  }
  search.probe({recipe.algorithm, recipe.length, std::move(leaves)});
}

}  // namespace kilnfft::detail
