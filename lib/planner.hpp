// Chooses how to transform each axis: the cheapest recipe by the cost model. Needs no GPU.
#pragma once

#include <vector>

#include "kilnfft/problem.hpp"
#include "lib/model/device_description.hpp"
#include "lib/recipe.hpp"

namespace kilnfft::detail {

enum class Purpose : std::uint8_t {
  speed,
  // A filter's transform runs once, while another plan is made. It must not need a filter or
  // workspace itself, and should load no kernel but the plain interpreter.
  filter,
};

// A recipe for each of axis_tasks(problem); the problem must be normalised.
std::vector<Recipe> choose_recipes(const Problem& problem, const DeviceDescription& device,
                                   Purpose purpose = Purpose::speed);

}  // namespace kilnfft::detail
