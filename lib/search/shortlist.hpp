// The fastest few of what a search has seen.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "lib/model/cost/cost_model.hpp"

namespace kilnfft::detail {

// A T has `microseconds`, which count its `footprint`. Of two for which is_alike() holds, only the
// faster stays; of two that are equally fast, the earlier comes first.
template <class T>
class Shortlist {
 public:
  explicit Shortlist(std::size_t capacity) : capacity_(capacity) {}

  // What a newcomer must beat.
  [[nodiscard]] double bar() const {
    return empty() || entries_.size() < capacity_ ? never : entries_.back().microseconds;
  }

  void offer(T entry) {
    if (entry.microseconds >= bar()) return;
    const auto twin =
        std::ranges::find_if(entries_, [&](auto& old) { return is_alike(old, entry); });
    if (twin != entries_.end()) {
      if (twin->microseconds <= entry.microseconds) return;
      entries_.erase(twin);
    }
    if (entries_.size() == capacity_) entries_.pop_back();
    const auto place = std::ranges::upper_bound(entries_, entry.microseconds, {}, &T::microseconds);
    entries_.insert(place, std::move(entry));
  }

  // The best of these, each followed by one of `tails`; append(whole, tail) joins the two.
  template <class Tail, class Append>
  void extend(const Shortlist<Tail>& tails, Append append) {
    const auto join = [&](T& whole, const Tail& tail) {
      append(whole, tail);
      whole.microseconds += tail.microseconds + whole.footprint.add(tail.footprint);
    };
    if (capacity_ == 1 && !empty() && !tails.empty()) return join(entries_.front(), tails.best());
    for (const T& head : std::exchange(entries_, {})) {
      for (const Tail& tail : tails) {
        if (head.microseconds + tail.microseconds >= bar()) break;
        T whole = head;
        join(whole, tail);
        offer(std::move(whole));
      }
    }
  }

  template <class Time>
  void retime(Time time_of) {
    for (T& entry : entries_) entry.microseconds = time_of(entry);
    if (capacity_ > 1) std::ranges::stable_sort(entries_, {}, &T::microseconds);
  }

  // Moves in the entries of another.
  void merge(Shortlist other) {
    for (T& entry : other.entries_) offer(std::move(entry));
  }

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] const T& best() const { return entries_.front(); }
  [[nodiscard]] double best_microseconds() const { return empty() ? never : best().microseconds; }
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }

 private:
  std::size_t capacity_;
  std::vector<T> entries_;
};

}  // namespace kilnfft::detail
