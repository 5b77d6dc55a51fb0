#include "lib/itinerary.hpp"

#include <algorithm>

#include "lib/arrays.hpp"
#include "lib/chain.hpp"
#include "lib/lower.hpp"

namespace kilnfft::detail {
namespace {

void grow(std::size_t& bytes, std::size_t needed) { bytes = std::max(bytes, needed); }

LoweredTask lower_task(const Task& task, const Recipe& recipe, const DeviceDescription& device,
                       WorkspaceSizes& workspace) {
  LoweredTask lowered{recipe, task.source, task.target, lower(task, recipe, device)};
  for (const Slice& slice : lowered.slices) {
    grow(workspace.scratch, slice.scratch_elements * element_bytes(task.precision));
    for (const Launch& launch : slice.launches) {
      const std::int64_t units = launch.fusion.units;
      if (units > 0) grow(workspace.counters, device::FusedArguments::counter_bytes(units));
    }
  }
  return lowered;
}

Route route_of(const Problem& problem, bool moves_pairs, const Recipes& recipes,
               const DeviceDescription& device) {
  if (recipes.empty()) return {};
  const Chain whole(problem, {moves_pairs, has_exchange(recipes)});
  const bool is_one_task = recipes.size() == 1;
  Route route;
  auto& [rounds, workspace] = route;
  const std::vector<Part> parts =
      is_one_task ? std::vector<Part>{{problem.loops}} : whole.parts(device);
  for (const Part& part : parts) {
    const Chain chain = whole.of_part(part, parts.front());
    if (!is_one_task) grow(workspace.stash, chain.stash_bytes());
    Round round{.repetition = part.repetition.in_bytes(input_array(problem).element_bytes(),
                                                       output_array(problem).element_bytes())};
    std::size_t step = 0;
    for (const Recipe& recipe : recipes) {
      round.tasks.push_back(
          lower_task(chain.task(step, recipe.steps()), recipe, device, workspace));
      step += recipe.steps();
    }
    rounds.push_back(std::move(round));
  }
  return route;
}

}  // namespace

Itinerary make_itinerary(const Problem& problem, const Strategy& strategy,
                         const DeviceDescription& device) {
  if (problem.axes.empty()) return {};
  return {route_of(problem, has_pairs(problem), strategy.recipes, device),
          route_of(problem, false, strategy.unaligned, device)};
}

}  // namespace kilnfft::detail
