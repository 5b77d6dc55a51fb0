// Chooses the padded length and the passes for Bluestein's algorithm on a row too long for a block.
//
// With c[t] = exp(-pi i t^2 / n), the DFT is  y[f] = c[f] * sum over t of (x[t] c[t]) *
// conj(c[f-t]): a convolution, which is cyclic on any length of at least 2n. Its forward transform
// descends through columns to a core of contiguous rows, the core convolves each row in one block,
// and the inverse ascends again. The outermost passes apply the chirp, and skip the padding.
#pragma once

#include "lib/leaf_chooser.hpp"
#include "lib/task.hpp"

namespace kilnfft::detail {

// Its time is `never` if the catalogue cannot do it.
Recipe choose_long_bluestein(const Task& task, LeafChooser& chooser);

}  // namespace kilnfft::detail
