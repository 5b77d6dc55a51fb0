// Several GPUs at work on one plan, each with a stream to compute on and one to send on.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "lib/spread/distribution.hpp"

namespace kilnfft::spread {

// It keeps events, so it serves one caller at a time.
class Team {
 public:
  // A device may come more than once.
  explicit Team(std::span<detail::Device* const> devices);

  [[nodiscard]] std::size_t size() const { return members_.size(); }
  [[nodiscard]] detail::Device& device(std::size_t i) const { return *members_[i].device; }
  [[nodiscard]] Stream stream(std::size_t i) const { return members_[i].computing.get(); }
  [[nodiscard]] std::vector<Memory> buffers(std::span<void* const> addresses,
                                            std::size_t offset = 0) const;

  // What the team does between these two comes after all that is in the caller's stream, which is
  // the first GPU's, and before all that follows there. With no stream it comes after each GPU's
  // default stream, and finish() waits for it.
  void follow(Stream caller);
  void finish(Stream caller);
  // No member computes on until all have come this far, as any may write to any other's memory.
  void meet();

  // Sends part of a holder's piece once its computing so far is done. It may go on computing.
  void send(const Piece& piece, Range rows, Range columns, Memory source,
            const Distribution& wanted, std::span<const Memory> targets);
  // The same for every piece. Either side may be the host's, in one piece.
  void send_all(const Distribution& held, std::span<const Memory> sources,
                const Distribution& wanted, std::span<const Memory> targets);
  // No member computes on until all that every member has sent has arrived.
  void await_arrivals();

 private:
  struct Member {
    detail::Device* device;
    detail::OwnedStream computing;
    detail::OwnedStream sending;
    detail::OwnedEvent computed;
    detail::OwnedEvent sent;

    // Makes `sending` wait for `computing`.
    void catch_up() const;
  };

  std::vector<Member> members_;
};

}  // namespace kilnfft::spread
