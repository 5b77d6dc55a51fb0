#include "lib/gpu/table_cache.hpp"

#include <utility>

namespace kilnfft::detail {

Tables::Tables(List list, Device& device, Stream builder)
    : list_(std::move(list)), device_(device), built_(device.create_event()) {
  device.record(built_.get(), builder);
}

void Tables::use_on(Stream stream) const {
  const bool is_captured = device_.capture_of(stream).has_value();
  if (!is_known_built_) {
    // A graph cannot wait for work outside it.
    if (is_captured) device_.await_on_host(built_.get());
    if (device_.has_happened(built_.get())) {
      is_known_built_ = true;
    } else {
      device_.await(built_.get(), stream);
    }
  }
  if (is_captured) device_.caches().keep_for_graph(stream, shared_from_this());
}

std::shared_ptr<const Table> TableCache::find_or_build(const Blueprint& blueprint) {
  if (const auto known = by_key_.find(blueprint.key); known != by_key_.end()) {
    if (auto table = known->second.lock()) return table;
  }
  const auto retire = [this](Table* table) {
    const std::unique_ptr<Table> owned(table);
    const std::scoped_lock lock(retired_mutex_);
    retired_.push_back(std::move(owned->memory));
    retired_bytes_ += owned->bytes;
  };
  std::shared_ptr<const Table> table(new Table{device_.allocate(blueprint.bytes), blueprint.bytes},
                                     retire);
  held_bytes_ += table->bytes;
  blueprint.build(table->memory.get());

  if (by_key_.size() >= room_) forget_retired();
  by_key_[blueprint.key] = table;
  return table;
}

void TableCache::forget_retired() {
  std::erase_if(by_key_, [](const auto& entry) { return entry.second.expired(); });
  room_ = 2 * by_key_.size() + 64;
}

// Retired tables are of no use, so they get a small part of the limit.
void TableCache::keep_within(std::size_t idle_bytes) {
  // A builder may hold the keys while it waits for this thread.
  if (const std::unique_lock keys(mutex_, std::try_to_lock); keys && idle_bytes == 0)
    forget_retired();
  std::vector<DeviceMemory> freed;  // outside the lock
  const std::scoped_lock lock(retired_mutex_);
  if (retired_bytes_ <= idle_bytes / 8) return;
  freed.swap(retired_);
  held_bytes_ -= std::exchange(retired_bytes_, 0);
}

}  // namespace kilnfft::detail
