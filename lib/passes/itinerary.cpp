#include "lib/passes/itinerary.hpp"

#include <algorithm>

#include "lib/passes/chain.hpp"
#include "lib/passes/lower.hpp"
#include "lib/problem/arrays.hpp"

namespace kilnfft::detail {
namespace {

void grow(std::size_t& bytes, std::size_t needed) { bytes = std::max(bytes, needed); }

LoweredTask lower_task(const Task& task, const Recipe& recipe, const DeviceDescription& device,
                       Itinerary& itinerary) {
  LoweredTask lowered{recipe, task.source, task.target, lower(task, recipe, device)};
  for (const Slice& slice : lowered.slices) {
    grow(itinerary.scratch_bytes, slice.scratch_elements * element_bytes(task.precision));
    for (const Launch& launch : slice.launches) {
      const std::int64_t units = launch.fusion.units;
      if (units > 0) grow(itinerary.counter_bytes, device::FusedArguments::counter_bytes(units));
    }
  }
  return lowered;
}

}  // namespace

Itinerary make_itinerary(const Problem& problem, const Strategy& strategy,
                         const DeviceDescription& device) {
  const Recipes& recipes = strategy.recipes;
  if (recipes.empty()) return {};
  const Chain whole(problem, {has_pairs(problem) && !strategy.is_for_unaligned,
                              has_exchange(recipes), longest_convolution(recipes)});
  const bool is_one_task = recipes.size() == 1;
  Itinerary itinerary;
  const std::vector<Part> parts =
      is_one_task ? std::vector<Part>{{problem.loops}} : whole.parts(device);
  for (const Part& part : parts) {
    const Chain chain = whole.of_part(part, parts.front());
    if (!is_one_task) grow(itinerary.stash_bytes, chain.stash_bytes());
    Round round{.repetition = part.repetition.in_bytes(input_array(problem).element_bytes(),
                                                       output_array(problem).element_bytes())};
    std::size_t step = 0;
    for (const Recipe& recipe : recipes) {
      round.tasks.push_back(
          lower_task(chain.task(step, recipe.steps()), recipe, device, itinerary));
      step += recipe.steps();
    }
    itinerary.rounds.push_back(std::move(round));
  }
  return itinerary;
}

}  // namespace kilnfft::detail
