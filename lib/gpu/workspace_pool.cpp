#include "lib/gpu/workspace_pool.hpp"

#include <algorithm>
#include <bit>

#include "lib/model/kernel/number_theory.hpp"

namespace kilnfft::detail {
namespace {

constexpr std::size_t least_block_bytes = 4096;
// So little is never worth waiting for another stream.
constexpr std::size_t small_block_bytes = 1 << 20;

// So that ever larger needs leave few blocks behind.
std::size_t with_room_to_grow(std::size_t bytes) {
  return bytes < most_idle_bytes / 2 ? std::bit_ceil(std::max(bytes, least_block_bytes)) : bytes;
}

// A few sizes to the octave, so that a block serves other problems too.
std::size_t block_bytes(std::size_t wanted) {
  constexpr std::size_t coarsest = 2 << 20;
  return round_up(wanted, std::clamp(std::bit_floor(wanted) / 4, least_block_bytes, coarsest));
}

}  // namespace

Loan WorkspacePool::borrow(std::size_t bytes, Stream stream) {
  if (const auto capture = device_.capture_of(stream))
    return borrow_for_graph(bytes, *capture, stream);

  const std::uint64_t identity = device_.identity_of(stream);
  Block block = take_idle(bytes, [&](const Block& idle) { return idle.owner == identity; });
  if (block.memory) return lend(std::move(block));

  block = take_idle(bytes, [&](const Block& idle) {
    return !idle.owner && idle.bytes <= 2 * with_room_to_grow(bytes) &&
           turns_.is_clear(idle.area(), identity);
  });
  if (!block.memory && bytes > small_block_bytes &&
      held_bytes() + with_room_to_grow(bytes) > most_idle_bytes) {
    block = take_idle(
        bytes, [](const Block& however_large_or_busy) { return !however_large_or_busy.owner; });
    // CUDA's own pool can let go of a block without waiting for the GPU.
    if (!block.memory && !device_.description().lacks_pools) return device_.allocate(bytes, stream);
    if (!block.memory) keep_within(0);
  }
  if (!block.memory) block = take_new(with_room_to_grow(bytes));
  // This last turn puts the stream after the block's earlier users.
  if (may_own(block.bytes)) block.owner = identity;
  return turns_.take(block.area(), stream, lend(block));
}

// A stream that is gone never says so, and its blocks stay until they are the oldest.
bool WorkspacePool::may_own(std::size_t bytes) const {
  constexpr std::size_t least_share = most_idle_bytes / 256;  // keeps the list short
  std::size_t owned = bytes;
  const std::scoped_lock lock(mutex_);
  for (const Block& idle : idle_) owned += idle.owner ? std::max(idle.bytes, least_share) : 0;
  return bytes <= most_owned_block_bytes && owned <= most_idle_bytes / 2;
}

Loan WorkspacePool::share(Workspace area, Stream stream) {
  return device_.capture_of(stream) ? borrow(area.bytes, stream) : turns_.take(area, stream);
}

std::shared_ptr<std::byte> WorkspacePool::reserve(std::size_t bytes) {
  const std::shared_ptr<std::byte> lent = lend(take_finished(bytes));
  return {lent.get(), [this, memory = lent](std::byte*) mutable {
            memory.reset();
            device_.caches().trim();
          }};
}

// A graph's executions share a block if the graph runs them one after another.
Loan WorkspacePool::borrow_for_graph(std::size_t bytes, std::uint64_t capture, Stream stream) {
  std::unique_lock lock(mutex_);
  in_graphs_.remove_if([](const GraphBlock& each) { return each.memory.expired(); });
  auto found = std::ranges::find_if(in_graphs_, [&](const GraphBlock& each) {
    return each.capture == capture && each.bytes >= bytes && each.is_free_on &&
           each.is_free_on(stream);
  });
  if (found == in_graphs_.end()) {
    lock.unlock();
    const Block block = take_finished(with_room_to_grow(bytes));
    const std::shared_ptr<std::byte> lent = lend(block);
    device_.caches().keep_for_graph(stream, lent);
    lock.lock();
    found = in_graphs_.insert(in_graphs_.end(), {capture, lent, block.bytes});
  }
  found->is_free_on = {};
  const std::shared_ptr<std::byte> memory = found->memory.lock();
  return {memory.get(), [this, found, stream, memory](std::byte*) {
            try {
              const std::scoped_lock again(mutex_);
              found->is_free_on = device_.mark_capture(stream);
            } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the capture has failed
            }
          }};
}

WorkspacePool::Block WorkspacePool::take_idle(std::size_t bytes, const Suits& suits) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(
      idle_, [&](const Block& idle) { return bytes <= idle.bytes && suits(idle); });
  if (found == idle_.end()) return {};
  Block block = std::move(*found);
  idle_.erase(found);
  idle_bytes_ -= block.bytes;
  return block;
}

WorkspacePool::Block WorkspacePool::take_new(std::size_t bytes) {
  return {device_.allocate(block_bytes(bytes)), block_bytes(bytes)};
}

WorkspacePool::Block WorkspacePool::take_finished(std::size_t bytes) {
  const Block block = take_idle(bytes, [&](const Block& idle) {
    return !idle.owner && idle.bytes <= 2 * block_bytes(bytes) && turns_.is_clear(idle.area(), {});
  });
  return block.memory ? block : take_new(bytes);
}

std::shared_ptr<std::byte> WorkspacePool::lend(Block block) {
  std::byte* const start = block.memory.get();
  auto give_back = [this, block = std::move(block)](std::byte*) mutable {
    const std::scoped_lock lock(mutex_);
    idle_bytes_ += block.bytes;
    idle_.push_front(std::move(block));
  };
  return {start, std::move(give_back)};
}

std::size_t WorkspacePool::held_bytes() const {
  const std::scoped_lock lock(mutex_);
  return idle_bytes_;
}

void WorkspacePool::keep_within(std::size_t idle_bytes) {
  std::list<Block> freed;  // outside the lock
  const std::scoped_lock lock(mutex_);
  if (idle_bytes_ <= idle_bytes) return;
  idle_bytes_ = 0;
  for (auto next = idle_.begin(); next != idle_.end();) {
    const auto block = next++;
    if (idle_bytes_ + block->bytes <= idle_bytes / 2) {
      idle_bytes_ += block->bytes;
    } else {
      freed.splice(freed.end(), idle_, block);
    }
  }
}

}  // namespace kilnfft::detail
