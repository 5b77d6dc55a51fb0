#include "lib/gpu/cost_models.hpp"

#include <cstdlib>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "kilnfft/error.hpp"
#include "lib/gpu/registry.hpp"

namespace kilnfft::detail {
namespace {

struct Models {
  std::mutex mutex;
  std::vector<std::shared_ptr<const CostModel>> in_use;
};

// Never destroyed: a user's statics may make plans while this file's are gone.
Models& models() {
  static auto& all = *new Models;
  return all;
}

std::string describe(const DeviceDescription& card) {
  return card.name + " with " + std::to_string(card.multiprocessors) + " multiprocessors";
}

// What fits a block is for the GPU to say, so that no table can make a plan that does not run.
CostTable read_for(const std::string& path, const DeviceDescription& device,
                   const std::string& origin) {
  try {
    CostTable table = read_cost_table(path);
    if (!table.is_for(device)) {
      throw std::invalid_argument(path + " was made for the " + describe(table.card) +
                                  ", but this GPU is the " + describe(device) +
                                  "; kilnfft-tune makes a table for it");
    }
    table.card = device;
    return table;
  } catch (const std::invalid_argument& error) {
    throw Error(ErrorCode::invalid_cost_table, origin + error.what());
  }
}

}  // namespace

CostModel cost_model_of(const CostTable& table) {
  const Kernels kernels = kernels_for(table.card);
  return {table, kernels.codelet_instructions, kernels.all};
}

CostModel default_model_for(const DeviceDescription& device) {
  CostModel model = cost_model_of({device});
  const auto tables = kernels_for(device).tables;
  auto table = std::ranges::find(tables, device.name, &BuiltInTable::card);
  if (table == tables.end()) {
    table = std::ranges::find(tables, device.compute_capability, &BuiltInTable::compute_capability);
  }
  if (table == tables.end()) return model;

  if (table->card == device.name && table->multiprocessors == device.multiprocessors)
    model.ceilings = table->ceilings;
  model.prices = table->prices;
  std::ranges::transform(table->kernels, model.factors.begin(), [](const auto& kernel) {
    return KernelFactors{kernel.work, kernel.latency, kernel.memory, kernel.start};
  });
  for (const auto& [kernel, radix, factors] : table->radices)
    model.factors[kernel].add_radix(radix, factors);
  return model;
}

std::shared_ptr<const CostModel> cost_model_for(const DeviceDescription& device) {
  const std::scoped_lock lock(models().mutex);
  for (const auto& model : models().in_use) {
    if (model->device == device) return model;
  }
  const char* const path = std::getenv("KILNFFT_COSTS");  // NOLINT(concurrency-mt-unsafe)
  return models().in_use.emplace_back(std::make_shared<const CostModel>(
      path != nullptr && *path != '\0' ? cost_model_of(read_for(path, device, "KILNFFT_COSTS: "))
                                       : default_model_for(device)));
}

void use_cost_table(const std::string& path, const DeviceDescription& device) {
  substitute_cost_model(
      device, std::make_shared<const CostModel>(cost_model_of(read_for(path, device, ""))));
}

void substitute_cost_model(const DeviceDescription& device,
                           std::shared_ptr<const CostModel> model) {
  const std::scoped_lock lock(models().mutex);
  std::erase_if(models().in_use, [&](const auto& old) { return old->device == device; });
  if (model) models().in_use.push_back(std::move(model));
}

}  // namespace kilnfft::detail
