// A recipe that runs one given kernel, to test it or to time it.
#pragma once

#include "lib/recipe.hpp"

namespace workloads {

// The kernel must be of a fixed family. A pass of Bluestein's algorithm gets the shortest partners
// that the registry has, and a signal that does not quite fill its padded length.
kilnfft::detail::Recipe exercise(const kilnfft::detail::KernelSpec& kernel);

}  // namespace workloads
