// What the runtime keeps on one device from plan to plan, and when it lets go of that.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <typeindex>
#include <vector>

#include "kilnfft/kilnfft.hpp"

namespace kilnfft::detail {

class Device;

// The most GPU memory that one cache keeps for nobody.
inline constexpr std::size_t most_idle_bytes = std::size_t{256} << 20;

class Cache {
 public:
  Cache() = default;
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  virtual ~Cache() = default;

  // No less than its idle GPU memory, and quick to find.
  [[nodiscard]] virtual std::size_t held_bytes() const = 0;
  // Freeing waits for the GPU, so a cache that is over the limit goes well below it.
  virtual void keep_within(std::size_t idle_bytes) = 0;
};

class Caches {
 public:
  explicit Caches(Device& device) : device_(device) {}

  // The device's one Cache of this type.
  template <class Kind>
  Kind& get() {
    const std::scoped_lock lock(mutex_);
    std::unique_ptr<Cache>& cache = caches_[typeid(Kind)];
    if (!cache) cache = std::make_unique<Kind>(device_);
    return static_cast<Kind&>(*cache);
  }

  // Keeps `thing` for as long as the graph that the stream is capturing may run.
  void keep_for_graph(Stream stream, std::shared_ptr<const void> thing);

  // Brings each within its bound, which is lower when the GPU's memory is short.
  void trim();
  void empty();

 private:
  std::vector<Cache*> all();
  void drop_what_graphs_left();

  Device& device_;
  std::recursive_mutex mutex_;  // one cache may get another as it is made
  std::map<std::type_index, std::unique_ptr<Cache>> caches_;
  // Its own lock, as CUDA's thread must not wait for one that is held over a call of CUDA.
  std::mutex left_mutex_;
  std::vector<std::shared_ptr<const void>> left_by_graphs_;
};

}  // namespace kilnfft::detail
