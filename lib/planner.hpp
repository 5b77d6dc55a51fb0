// Chooses how to transform a problem: the cheapest recipes by the cost model. Needs no GPU.
#pragma once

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

// The problem must be normalised.
Strategy choose_strategy(const Problem& problem, const DeviceDescription& device,
                         Purpose purpose = Purpose::speed);

}  // namespace kilnfft::detail
