// Chooses how to transform each axis: the cheapest recipe by the cost model. Needs no GPU.
#pragma once

#include <vector>

#include "kilnfft/problem.hpp"
#include "lib/model/device_description.hpp"
#include "lib/recipe.hpp"

namespace kilnfft::detail {

// A filter's own transform must not need a filter.
enum class Convolutions : std::uint8_t { allowed, forbidden };

// A recipe for each of axis_tasks(problem); the problem must be normalised.
std::vector<Recipe> choose_recipes(const Problem& problem, const DeviceDescription& device,
                                   Convolutions convolutions = Convolutions::allowed);

}  // namespace kilnfft::detail
