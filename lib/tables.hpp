// A plan's read-only tables, built on the GPU.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "codelets/device/arguments.hpp"
#include "lib/device.hpp"
#include "lib/model/layout.hpp"
#include "lib/pass.hpp"

namespace kilnfft::detail {

// Builds each table once, however many passes use it, on a stream of its own.
class TableBuilder {
 public:
  explicit TableBuilder(Device& device);

  // Points the arguments at the tables that the pass's steps and stages need.
  void attach(const Pass& pass, const Layout& layout, device::PassArguments& arguments);
  // Null if there are none.
  const std::uint16_t* upload(const std::vector<std::uint16_t>& values);

  // Waits until the tables are ready.
  std::vector<DeviceMemory> finish() &&;

 private:
  template <class Build>
  const std::byte* once(const std::string& key, std::size_t bytes, Build build);

  void attach_exchange(const Pass& pass, const Layout& layout, device::PassArguments& arguments);
  const void* twiddles(const Schedule& schedule, std::int64_t columns);
  const void* roots(Precision precision, std::int64_t modulus, std::int64_t step, std::int64_t count);
  const void* chirp(Precision precision, std::int64_t length, std::int64_t count);
  const void* filter(const Pass& pass);
  void fill(const device::TableArguments& table);

  Device& device_;
  OwnedStream stream_;
  std::vector<DeviceMemory> memory_;
  std::map<std::string, const std::byte*> built_;
};

}  // namespace kilnfft::detail
