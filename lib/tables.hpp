// A plan's read-only tables, built on the GPU.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "codelets/device/arguments.hpp"
#include "lib/device.hpp"
#include "lib/model/layout.hpp"
#include "lib/pass.hpp"

namespace kilnfft::detail {

using Tables = std::shared_ptr<const std::vector<DeviceMemory>>;

// The bytes of a pass's tables that lie together, from its twiddles on.
struct ShortTables {
  int of_every_tile = 0;  // these come first
  int all = 0;            // with its filter or its columns' twiddles
};

// Builds tables on a stream of its own. Passes share their long tables and filters, and their short
// ones if all of those are the same.
class TableBuilder {
 public:
  explicit TableBuilder(Device& device);

  // Points the arguments at every table that the pass needs.
  ShortTables attach(const Pass& pass, const Layout& layout,
                     const std::vector<std::uint16_t>& lane_positions,
                     device::PassArguments& arguments);

  // Keeps all of them alive, those still to be built too.
  [[nodiscard]] Tables tables() const { return memory_; }
  // Waits until they are ready.
  void await();

 private:
  struct Blueprint {
    std::string key;  // the same for the same contents
    std::size_t bytes = 0;
    std::function<void(std::byte*)> build;
  };
  struct PassBlueprints {
    Blueprint twiddles, pair_twiddles, input_positions, output_positions, lane_positions,
        fine_twiddles, coarse_twiddles, column_twiddles, filter;
  };

  const std::byte* once(const Blueprint& table);
  ShortTables build(const PassBlueprints& tables, device::PassArguments& arguments);

  void add_positions(const Pass& pass, const Layout& layout, PassBlueprints& tables);
  void add_exchange(const Pass& pass, const Layout& layout, PassBlueprints& tables);
  Blueprint twiddles(const Schedule& schedule, std::int64_t columns);
  Blueprint some_column_twiddles(const Pass& pass);
  Blueprint roots(Precision precision, std::int64_t modulus, std::int64_t step, std::int64_t count);
  Blueprint chirp(Precision precision, std::int64_t length, std::int64_t count);
  Blueprint filter(const Pass& pass);
  Blueprint list(const std::vector<std::uint16_t>& values);
  Blueprint filled(const std::string& key, device::TableArguments table);
  void fill(const device::TableArguments& table);

  Device& device_;
  OwnedStream stream_;
  std::shared_ptr<std::vector<DeviceMemory>> memory_ =
      std::make_shared<std::vector<DeviceMemory>>();
  std::map<std::string, const std::byte*> built_;
};

}  // namespace kilnfft::detail
