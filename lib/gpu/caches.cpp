#include "lib/gpu/caches.hpp"

#include <algorithm>

#include "lib/gpu/device.hpp"

namespace kilnfft::detail {

void Caches::keep_for_graph(Stream stream, std::shared_ptr<const void> thing) {
  drop_what_graphs_left();
  device_.after_graph(stream, [this, thing = std::move(thing)]() mutable {
    const std::scoped_lock lock(left_mutex_);
    left_by_graphs_.push_back(std::move(thing));
  });
}

void Caches::trim() {
  // Less is not worth the microseconds that it takes to ask how much memory is free.
  constexpr std::size_t negligible_bytes = 4 << 20;
  drop_what_graphs_left();
  const std::vector<Cache*> caches = all();
  if (std::ranges::all_of(caches,
                          [](Cache* each) { return each->held_bytes() <= negligible_bytes; }))
    return;
  const std::size_t limit = std::clamp(device_.free_bytes() / 4, negligible_bytes, most_idle_bytes);
  for (Cache* cache : caches) cache->keep_within(limit);
}

void Caches::empty() {
  drop_what_graphs_left();
  for (Cache* cache : all()) cache->keep_within(0);
}

std::vector<Cache*> Caches::all() {
  const std::scoped_lock lock(mutex_);
  std::vector<Cache*> found;
  for (const auto& [type, cache] : caches_) {
    if (cache) found.push_back(cache.get());
  }
  return found;
}

void Caches::drop_what_graphs_left() {
  std::vector<std::shared_ptr<const void>> left;  // dies outside the lock
  const std::scoped_lock lock(left_mutex_);
  left.swap(left_by_graphs_);
}

}  // namespace kilnfft::detail
