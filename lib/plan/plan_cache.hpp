// A device's recent plans, so that making one again costs a look-up.
#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "lib/plan/plan_body.hpp"

namespace kilnfft::detail {

class PlanCache final : public Cache {
 public:
  static constexpr std::size_t most_plans = 1024;

  explicit PlanCache(Device& device)
      : device_(device), tables_(device.caches().get<TableCache>()) {}

  std::shared_ptr<const PlanBody> find_or_make(const Problem& problem, PlanOptions options,
                                               const PlanBody* twin);

  [[nodiscard]] std::size_t held_bytes() const override { return tables_.held_bytes(); }
  // Counts the tables that only idle plans hold.
  void keep_within(std::size_t idle_bytes) override;

 private:
  using Key = std::string;
  struct Entry {
    Key key;
    std::shared_ptr<const PlanBody> body;

    [[nodiscard]] bool is_idle() const { return body.use_count() == 1; }
  };
  using Entries = std::list<Entry>;

  std::shared_ptr<const PlanBody> find(const Key& key);
  std::shared_ptr<const PlanBody> insert(Entry entry);
  Entries take_excess(std::size_t idle_bytes);
  void evict(Entries::iterator entry, Entries& evicted);

  Device& device_;
  TableCache& tables_;
  std::mutex mutex_;
  Entries entries_;  // the latest first
  std::map<Key, Entries::iterator> by_key_;
};

}  // namespace kilnfft::detail
