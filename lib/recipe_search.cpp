#include "lib/recipe_search.hpp"

#include <algorithm>
#include <ranges>

namespace kilnfft::detail {

bool RecipeSearch::may_take(int passes, double padding) const {
  if (chooser_.purpose() == Purpose::filter) return !has_any();
  return least_microseconds(task_, passes, padding, chooser_.model()) < bar();
}

bool RecipeSearch::may_fuse(int passes) const {
  const CostModel& model = chooser_.model();
  const double spared = model.prices.next_launch * model.ceilings.next_launch_microseconds;
  return chooser_.purpose() != Purpose::filter &&
         least_microseconds(task_, passes, 1, model) +
                 task_.rounds * (model.prices.clearing_microseconds - spared) <
             bar();
}

// Short slices stay in L2 from one launch to the next; long ones share their tables and launches.
void RecipeSearch::probe(Recipe sketch) {
  std::vector<LaunchRequest> launches = requests_for(task_, sketch, device());
  const double times = launches.front().occasion.times;
  const bool may_overflow = launches.size() > 1 && task_.members() > 1 &&
                            (sketch.algorithm == Algorithm::long_bluestein ||
                             task_.between_passes() == Buffer::scratch) &&
                            launches.front().passes.back().traffic.output.live_bytes >
                                static_cast<double>(lasting_l2_bytes(device()));
  probe(sketch, std::move(launches));
  if (!may_overflow) return;
  sketch.has_slices_in_l2 = true;
  launches = requests_for(task_, sketch, device());
  if (launches.front().occasion.times > times) probe(sketch, std::move(launches));
}

Shortlist<Recipe> RecipeSearch::finish() && {
  if (chooser_.purpose() != Purpose::speed) return std::move(best_);
  std::vector<const Probed*> order;
  order.reserve(probed_.size());
  for (const Probed& probed : probed_) order.push_back(&probed);
  std::ranges::stable_sort(order, {}, &Probed::microseconds);
  for (const Probed* probed : order | std::views::take(chooser_.count() + 2)) {
    if (probed->microseconds < probe_slack * bar()) fill_in(*probed, Effort::refine);
  }
  return std::move(best_);
}

void RecipeSearch::probe(const Recipe& sketch, std::vector<LaunchRequest> launches) {
  Probed probed{sketch, std::move(launches)};
  probed.sketch.leaves.clear();
  probed.microseconds = fill_in(probed, Effort::probe);
  if (probed.microseconds < never && sketch.leaves.front().is_sketch())
    probed_.push_back(std::move(probed));
}

double RecipeSearch::fill_in(const Probed& probed, Effort effort) {
  Shortlist<Recipe> recipes(chooser_.count());
  recipes.offer(probed.sketch);
  for (const LaunchRequest& launch : probed.launches) {
    recipes.extend(chooser_.choose(launch, effort), [](Recipe& recipe, const Choice& choice) {
      recipe.leaves.insert(recipe.leaves.end(), choice.leaves.begin(), choice.leaves.end());
    });
    if (recipes.best_microseconds() >= probe_slack * bar()) return never;
  }
  for (const Recipe& recipe : recipes) {
    if (recipe.microseconds < best_.bar()) best_.offer(recipe);
  }
  return recipes.best_microseconds();
}

}  // namespace kilnfft::detail
