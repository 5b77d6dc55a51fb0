// Which cost table serves which GPU: the user's, one that is built in, or an estimate.
#pragma once

#include <memory>
#include <string>

#include "lib/model/cost/cost_model.hpp"

namespace kilnfft::detail {

// These throw Error if a table is unreadable, damaged or made for another card.

// By the table last given to use_cost_table() for such a GPU, or else by the one that KILNFFT_COSTS
// names, or else by default_model_for().
std::shared_ptr<const CostModel> cost_model_for(const DeviceDescription& device);
void use_cost_table(const std::string& path, const DeviceDescription& device);

// By the card's own table if that is built in. Otherwise its ceilings are estimated from its
// properties, and its kernels' entries come from any card of the same compute capability.
CostModel default_model_for(const DeviceDescription& device);

// For the kernels of this build.
CostModel cost_model_of(const CostTable& table);

// For later plans. With no model, the GPU gets its usual one again.
void substitute_cost_model(const DeviceDescription& device, std::shared_ptr<const CostModel> model);

}  // namespace kilnfft::detail
