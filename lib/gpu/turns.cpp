#include "lib/gpu/turns.hpp"

#include <algorithm>
#include <vector>

namespace kilnfft::detail {
namespace {

std::uintptr_t begin_of(Workspace area) { return reinterpret_cast<std::uintptr_t>(area.data); }
std::uintptr_t end_of(Workspace area) { return begin_of(area) + area.bytes; }

bool meet(Workspace a, Workspace b) { return begin_of(a) < end_of(b) && begin_of(b) < end_of(a); }

bool covers(Workspace whole, Workspace part) {
  return begin_of(whole) <= begin_of(part) && end_of(part) <= end_of(whole);
}

}  // namespace

Loan Turns::take(Workspace area, Stream stream, Loan owner) {
  const std::uint64_t identity = device_.identity_of(stream);
  const std::thread::id thread = std::this_thread::get_id();
  std::unique_lock lock(mutex_);
  recorded_.wait(lock, [&] {
    return std::ranges::none_of(turns_, [&](const Taken& turn) {
      return turn.enqueuer.value_or(thread) != thread && meet(turn.area, area);
    });
  });
  if (turns_.size() >= room_) forget_finished_turns();
  for (const Taken& turn : turns_) {
    if (!turn.enqueuer && turn.stream != identity && meet(turn.area, area))
      device_.await(turn.end.get(), stream);
  }

  // This turn ends after those that it covers, and so stands for them.
  const auto is_covered = [&](const Taken& turn) {
    return !turn.enqueuer && covers(area, turn.area);
  };
  const auto spare = std::ranges::find_if(turns_, is_covered);
  const auto own = turns_.insert(
      turns_.begin(),
      {area, identity, spare != turns_.end() ? spare->end : device_.create_event(), thread});
  turns_.remove_if(is_covered);
  lock.unlock();
  return {static_cast<std::byte*>(area.data),
          [this, own, stream, owner = std::move(owner)](std::byte*) { finish(own, stream); }};
}

void Turns::finish(std::list<Taken>::iterator turn, Stream stream) noexcept {
  try {
    device_.record(turn->end.get(), stream);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): such a stream has taken no work either
  }
  const std::scoped_lock lock(mutex_);
  turn->enqueuer.reset();
  recorded_.notify_all();
}

bool Turns::is_clear(Workspace area, std::optional<std::uint64_t> stream) {
  const std::scoped_lock lock(mutex_);
  return std::ranges::all_of(turns_, [&](const Taken& turn) {
    return !meet(turn.area, area) ||
           (!turn.enqueuer && (turn.stream == stream || device_.has_happened(turn.end.get())));
  });
}

void Turns::await_on_host(Workspace area) {
  std::vector<std::shared_ptr<CUevent_st>> ends;
  {
    const std::scoped_lock lock(mutex_);
    for (const Taken& turn : turns_) {
      if (meet(turn.area, area)) ends.push_back(turn.end);
    }
  }
  for (const auto& end : ends) device_.await_on_host(end.get());
}

void Turns::forget_finished_turns() {
  turns_.remove_if(
      [&](const Taken& turn) { return !turn.enqueuer && device_.has_happened(turn.end.get()); });
  room_ = 2 * turns_.size() + 32;
}

}  // namespace kilnfft::detail
