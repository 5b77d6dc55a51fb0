// The ways to transform one axis: in a block, in a cluster, or split into passes.
#pragma once

#include "lib/search/recipe_search.hpp"

namespace kilnfft::detail {

// Probes those that could be among the best.
void sketch_axis(RecipeSearch& search);

}  // namespace kilnfft::detail
