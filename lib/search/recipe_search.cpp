#include "lib/search/recipe_search.hpp"

#include <algorithm>

#include "lib/passes/lower.hpp"

namespace kilnfft::detail {
namespace {

bool needs_scratch(const Slice& slice) {
  return slice.scratch_bytes > 0 || slice.launches.front().fusion.slot_elements > 0;
}

}  // namespace

bool RecipeSearch::is_brief() const {
  return task_.rounds * task_.bytes() <= brief_share * static_cast<double>(device().l2_bytes);
}

bool RecipeSearch::may_take(Passes passes) const {
  if (!options().may_fuse && passes.are_fused) return false;
  if (!options().refines) return !has_any();
  return least_microseconds(task_, passes, kernels_.model()) < bar();
}

// Short slices stay in L2 from one launch to the next; long ones share their tables and launches.
bool RecipeSearch::probe(Recipe sketch) {
  if (!options().may_use_workspace && needs_scratch(typical_slice(task_, sketch, device()).slice))
    return true;
  std::vector<LaunchTraffic> launches = traffic_of(task_, sketch, device());
  const double times = launches.front().occasion.times;
  const bool may_overflow = launches.size() > 1 && task_.members() > 1 &&
                            (sketch.is_padded() || task_.between_passes() == Buffer::scratch) &&
                            launches.front().passes.back().traffic.output.live_bytes.if_cold >
                                static_cast<double>(lasting_l2_bytes(device()));
  double time = probe(sketch, std::move(launches));
  if (may_overflow && time < sketch_slack * bar()) {
    sketch.options.has_slices_in_l2 = true;
    launches = traffic_of(task_, sketch, device());
    if (launches.front().occasion.times > times)
      time = std::min(time, probe(sketch, std::move(launches)));
  }
  // Another length may have kernels, unless it is the one interpreter that cannot do such passes.
  if (time == never) return options().only_interpreter == nullptr;
  return time < sketch_slack * bar();
}

void RecipeSearch::refine(double limit, const Footprint& earlier) {
  limit_ = limit;
  earlier_ = earlier;
  for (std::size_t turn = 0; turn < options().count + more_refined && !probed_.empty(); ++turn) {
    Probed& next = *std::ranges::min_element(probed_, {}, &Probed::microseconds);
    if (next.microseconds >= probe_slack * bar()) return;
    fill_in(next, Effort::refine);
    next.microseconds = never;
  }
}

double RecipeSearch::probe(const Recipe& sketch, std::vector<LaunchTraffic> launches) {
  Probed probed{sketch, std::move(launches)};
  probed.sketch.leaves.clear();
  // With nothing yet to compare it with, a probe of one launch would only be repeated.
  const bool is_first = probed.launches.size() == 1 && bar() == never &&
                        sketch.coupling == Coupling::none && options().refines;
  const double time = probed.microseconds =
      fill_in(probed, is_first ? Effort::refine : Effort::probe);
  if (!is_first && time < probe_slack * bar() && sketch.leaves.front().is_sketch())
    probed_.push_back(std::move(probed));
  return time;
}

double RecipeSearch::fill_in(const Probed& probed, Effort effort) {
  Shortlist<Recipe> recipes(options().count);
  Recipe bare = probed.sketch;
  bare.leaves.reserve(probed.launches.size() + 1);
  recipes.offer(std::move(bare));
  for (const LaunchTraffic& launch : probed.launches) {
    Footprint earlier = earlier_;
    earlier.add(recipes.best().footprint);
    recipes.extend(
        kernels_.choose(launch, effort, earlier), [](Recipe& recipe, const Choice& choice) {
          recipe.leaves.insert(recipe.leaves.end(), choice.leaves.begin(), choice.leaves.end());
        });
    if (recipes.best_microseconds() >= sketch_slack * bar()) return recipes.best_microseconds();
  }
  const double time = recipes.best_microseconds();
  best_.merge(std::move(recipes));
  return time;
}

}  // namespace kilnfft::detail
