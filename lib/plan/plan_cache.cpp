#include "lib/plan/plan_cache.hpp"

#include <unordered_set>

#include "lib/gpu/cost_models.hpp"

namespace kilnfft::detail {
namespace {

// A body keeps its model alive, so no other can have that address.
std::string key_of(const Problem& problem, PlanOptions options, const PlanBody* twin,
                   const CostModel& model) {
  return to_string(problem) + (options.is_lazy ? " lazy" : "") +
         (options.may_use_workspace ? " " : " frugal ") +
         std::to_string(twin != nullptr ? twin->serial() : 0) + " " +
         std::to_string(reinterpret_cast<std::intptr_t>(&model));
}

}  // namespace

std::shared_ptr<const PlanBody> PlanCache::find_or_make(const Problem& problem, PlanOptions options,
                                                        const PlanBody* twin) {
  const auto model = cost_model_for(device_.description());
  Key key = key_of(problem, options, twin, *model);
  std::shared_ptr<const PlanBody> body = find(key);
  if (!body) {
    body = insert(
        {std::move(key), std::make_shared<const PlanBody>(problem, options, model, device_, twin)});
  }
  // When its user lets go, its tables may be idle.
  return {body.get(), [this, body](const PlanBody*) mutable {
            const bool has_tables = !body->tables().empty();
            body.reset();
            if (has_tables) device_.caches().trim();
          }};
}

std::shared_ptr<const PlanBody> PlanCache::find(const Key& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return {};
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->body;
}

// Another thread may have been first.
std::shared_ptr<const PlanBody> PlanCache::insert(Entry entry) {
  Entries evicted;  // outside the lock
  const std::scoped_lock lock(mutex_);
  const auto [found, is_new] = by_key_.try_emplace(entry.key);
  if (is_new) found->second = entries_.insert(entries_.begin(), std::move(entry));
  if (entries_.size() > most_plans) evict(std::prev(entries_.end()), evicted);
  return found->second->body;
}

void PlanCache::keep_within(std::size_t idle_bytes) {
  if (held_bytes() <= idle_bytes) return;
  take_excess(idle_bytes);
  tables_.keep_within(idle_bytes);
}

PlanCache::Entries PlanCache::take_excess(std::size_t idle_bytes) {
  const std::scoped_lock lock(mutex_);
  std::unordered_set<const Table*> counted;
  for (const Entry& entry : entries_) {
    if (entry.is_idle()) continue;
    for (const Table* table : entry.body->tables()) counted.insert(table);
  }
  std::size_t bytes = 0;
  std::vector<Entries::iterator> oldest;
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
    if (!entry->is_idle()) continue;
    const std::vector<const Table*> tables = entry->body->tables();
    for (const Table* table : tables) bytes += counted.insert(table).second ? table->bytes : 0;
    if (!tables.empty() && bytes > idle_bytes / 2) oldest.push_back(entry);
  }
  Entries evicted;
  if (bytes <= idle_bytes) return evicted;
  for (const auto entry : oldest) evict(entry, evicted);
  return evicted;
}

void PlanCache::evict(Entries::iterator entry, Entries& evicted) {
  by_key_.erase(entry->key);
  evicted.splice(evicted.end(), entries_, entry);
}

}  // namespace kilnfft::detail
