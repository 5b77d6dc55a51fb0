// A plan's read-only tables, built on the GPU.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "codelets/device/arguments.hpp"
#include "lib/device.hpp"
#include "lib/model/layout.hpp"
#include "lib/pass.hpp"

namespace kilnfft::detail {

using Tables = std::shared_ptr<const std::vector<DeviceMemory>>;

// Builds each table once, however many passes use it, on a stream of its own.
class TableBuilder {
 public:
  explicit TableBuilder(Device& device);

  // Points the arguments at every table that the pass needs.
  void attach(const Pass& pass, const Layout& layout,
              const std::vector<std::uint16_t>& lane_positions, device::PassArguments& arguments);
  // The tables used since this was last called, as far as they are short, for one launch to warm.
  void list_used(std::span<device::Table> warmed);

  // Keeps all of them alive, those still to be built too.
  [[nodiscard]] Tables tables() const { return memory_; }
  // Waits until they are ready.
  void await();

 private:
  template <class Build>
  const std::byte* once(const std::string& key, std::size_t bytes, Build build);

  void attach_exchange(const Pass& pass, const Layout& layout, device::PassArguments& arguments);
  const void* twiddles(const Schedule& schedule, std::int64_t columns);
  void attach_some_columns(const Pass& pass, device::PassArguments& arguments);
  const void* roots(Precision precision, std::int64_t modulus, std::int64_t step,
                    std::int64_t count);
  const void* chirp(Precision precision, std::int64_t length, std::int64_t count);
  const void* filter(const Pass& pass);
  const std::uint16_t* upload(const std::vector<std::uint16_t>& values);
  void fill(const device::TableArguments& table);

  Device& device_;
  OwnedStream stream_;
  std::shared_ptr<std::vector<DeviceMemory>> memory_ =
      std::make_shared<std::vector<DeviceMemory>>();
  std::map<std::string, const std::byte*> built_;
  std::vector<device::Table> used_;
};

}  // namespace kilnfft::detail
