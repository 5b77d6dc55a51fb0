// Lends memory to executions, so that no two that may overlap on the GPU have the same.
//
// Idle blocks are kept, as allocating one takes longer than many a transform, and freeing it waits
// for the whole GPU.
//
// Taking a turn costs the host as much as a launch. So a small block belongs to the first stream
// that borrows it, whose own order then suffices, until it is freed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "lib/gpu/turns.hpp"

namespace kilnfft::detail {

// With more, a transform takes long enough to hide a turn.
inline constexpr std::size_t most_owned_block_bytes = 16 << 20;

class WorkspacePool final : public Cache {
 public:
  explicit WorkspacePool(Device& device) : device_(device), turns_(device) {}

  Loan borrow(std::size_t bytes, Stream stream);
  // A turn in a caller's area, which others may be using. A graph cannot take turns, so it gets
  // memory of its own instead.
  Loan share(Workspace area, Stream stream);
  // Waits for the turns that have been taken in it.
  void vacate(Workspace area) { turns_.await_on_host(area); }
  // An area to share. Giving it back waits for nothing.
  std::shared_ptr<std::byte> reserve(std::size_t bytes);

  [[nodiscard]] std::size_t held_bytes() const override;
  void keep_within(std::size_t idle_bytes) override;

 private:
  struct Block {
    std::shared_ptr<std::byte> memory;
    std::size_t bytes = 0;
    std::optional<std::uint64_t> owner;  // a stream's identity

    [[nodiscard]] Workspace area() const { return {memory.get(), bytes}; }
  };
  struct GraphBlock {
    std::uint64_t capture = 0;
    std::weak_ptr<std::byte> memory;
    std::size_t bytes = 0;
    std::function<bool(Stream)> is_free_on;  // empty while it is lent
  };
  using Suits = std::function<bool(const Block&)>;

  // It has no memory if no idle block suits.
  Block take_idle(std::size_t bytes, const Suits& suits);
  Block take_new(std::size_t bytes);
  Block take_finished(std::size_t bytes);
  // The block is idle again once this is let go.
  std::shared_ptr<std::byte> lend(Block block);
  [[nodiscard]] bool may_own(std::size_t bytes) const;

  Loan borrow_for_graph(std::size_t bytes, std::uint64_t capture, Stream stream);

  Device& device_;
  Turns turns_;
  mutable std::mutex mutex_;
  std::list<Block> idle_;  // the latest first
  std::size_t idle_bytes_ = 0;
  std::list<GraphBlock> in_graphs_;
};

}  // namespace kilnfft::detail
