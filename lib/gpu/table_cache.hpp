// A device's tables, each built once for all the plans that read it.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "lib/gpu/device.hpp"

namespace kilnfft::detail {

struct Table {
  DeviceMemory memory;
  std::size_t bytes = 0;
};

// How to build one, on the cache's stream.
struct Blueprint {
  std::string key;  // the same for the same contents
  std::size_t bytes = 0;
  std::function<void(std::byte*)> build;
};

// Those of some launches. The host does not wait for them to be built.
class Tables : public std::enable_shared_from_this<Tables> {
 public:
  using List = std::vector<std::shared_ptr<const Table>>;

  // They are built once all that is now in `builder` is done.
  Tables(List list, Device& device, Stream builder);

  [[nodiscard]] const List& list() const { return list_; }
  // What is enqueued next may read them, and a graph that captures it keeps them.
  void use_on(Stream stream) const;

 private:
  List list_;
  Device& device_;
  OwnedEvent built_;
  mutable std::atomic<bool> is_known_built_ = false;
};

// Queued work may still read a table that nobody holds, and only freeing it waits for that. So such
// tables are retired, and freed many at a time.
class TableCache final : public Cache {
 public:
  explicit TableCache(Device& device) : device_(device), stream_(device.create_stream()) {}

  // Held while tables are found and built. Building a filter takes other tables.
  [[nodiscard]] std::recursive_mutex& mutex() { return mutex_; }
  [[nodiscard]] Stream stream() const { return stream_.get(); }
  std::shared_ptr<const Table> find_or_build(const Blueprint& blueprint);

  [[nodiscard]] std::size_t held_bytes() const override { return held_bytes_; }
  void keep_within(std::size_t idle_bytes) override;

 private:
  void forget_retired();

  Device& device_;
  OwnedStream stream_;
  std::recursive_mutex mutex_;
  std::unordered_map<std::string, std::weak_ptr<const Table>> by_key_;
  std::size_t room_ = 0;  // for keys, before it is time to forget those of retired tables
  std::atomic<std::size_t> held_bytes_ = 0;

  std::mutex retired_mutex_;
  std::vector<DeviceMemory> retired_;
  std::size_t retired_bytes_ = 0;
};

}  // namespace kilnfft::detail
