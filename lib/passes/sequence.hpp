// Launches in the order in which they run.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "lib/passes/batch.hpp"
#include "lib/passes/pass.hpp"

namespace kilnfft::detail {

// A plan is a sequence of *rounds*, each for as much of the batch as the stash holds. A round's
// parts are its tasks, and a task's are *slices* of its batch, which have the launches.
template <class L>
struct Sequence {
  std::vector<L> launches;
  std::vector<Sequence> parts;
  // Its source and target are these of the sequence round it, at each of the repetition's offsets.
  Home source = Home::input;
  Home target = Home::output;
  Repetition repetition;  // in bytes

  // The workspace holds these two, in this order.
  std::int64_t scratch_bytes = 0;
  std::int64_t stash_bytes = 0;
  // These lie apart, where no caller's mistake can leave a block waiting on them for ever.
  std::int64_t counter_bytes = 0;

  [[nodiscard]] std::size_t workspace_bytes() const { return scratch_bytes + stash_bytes; }

  void add(Sequence part) {
    scratch_bytes = std::max(scratch_bytes, part.scratch_bytes);
    stash_bytes = std::max(stash_bytes, part.stash_bytes);
    counter_bytes = std::max(counter_bytes, part.counter_bytes);
    parts.push_back(std::move(part));
  }

  // The same with convert(launch) for each launch, which it visits in order.
  template <class Convert>
  [[nodiscard]] auto map(const Convert& convert) const -> Sequence<decltype(convert(launches[0]))> {
    Sequence<decltype(convert(launches[0]))> made{{}, {}, source, target, repetition};
    for (const L& launch : launches) made.launches.push_back(convert(launch));
    for (const Sequence& part : parts) made.parts.push_back(part.map(convert));
    return made;
  }
};

using Slice = Sequence<Launch>;

// Of a Sequence, in order.
auto launches_of(auto& sequence) -> std::vector<decltype(sequence.launches.data())> {
  std::vector<decltype(sequence.launches.data())> all;
  all.reserve(sequence.launches.size());
  for (auto& launch : sequence.launches) all.push_back(&launch);
  for (auto& part : sequence.parts) std::ranges::copy(launches_of(part), std::back_inserter(all));
  return all;
}

}  // namespace kilnfft::detail
