// The padded lengths and passes to try for Bluestein's algorithm on a row too long for a block.
//
// With c[t] = exp(-pi i t^2 / n), the DFT is  y[f] = c[f] * sum over t of (x[t] c[t]) *
// conj(c[f-t]): a convolution, which is cyclic on any length of at least 2n. Its forward transform
// descends through columns to a core of contiguous rows, the core convolves each row in one block,
// and the inverse ascends again. The outermost passes apply the chirp, and skip the padding.
#pragma once

#include "lib/search/recipe_search.hpp"

namespace kilnfft::detail {

void sketch_long_bluestein(RecipeSearch& search);

// Like `recipe`, but with an interpreter at the end where the task's samples lie apart.
void resketch_long_bluestein(const Recipe& recipe, RecipeSearch& search);

}  // namespace kilnfft::detail
