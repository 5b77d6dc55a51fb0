#include "lib/spread/team.hpp"

namespace kilnfft::spread {

void Team::Member::catch_up() const {
  device->record(computed.get(), computing.get());
  device->await(computed.get(), sending.get());
}

Team::Team(std::span<detail::Device* const> devices) {
  for (detail::Device* device : devices) {
    for (detail::Device* peer : devices) device->connect(*peer);
    members_.push_back({device, device->create_stream(), device->create_stream(),
                        device->create_event(), device->create_event()});
  }
}

std::vector<Memory> Team::buffers(std::span<void* const> addresses, std::size_t offset) const {
  std::vector<Memory> found(size());
  for (std::size_t i = 0; i < size(); ++i) {
    auto* const start = static_cast<std::byte*>(addresses[i]);
    found[i] = {start != nullptr ? start + offset : nullptr, members_[i].device};
  }
  return found;
}

void Team::follow(Stream caller) {
  for (const Member& member : members_) {
    const Member& first = caller != nullptr ? members_.front() : member;
    first.device->record(first.sent.get(), caller);
    member.device->await(first.sent.get(), member.computing.get());
  }
}

void Team::meet() {
  for (const Member& other : members_)
    other.device->record(other.computed.get(), other.computing.get());
  for (const Member& member : members_) {
    for (const Member& other : members_)
      member.device->await(other.computed.get(), member.computing.get());
  }
}

void Team::finish(Stream caller) {
  for (const Member& member : members_) {
    member.catch_up();
    if (caller == nullptr) {
      member.device->synchronise(member.sending.get());
    } else {
      member.device->record(member.sent.get(), member.sending.get());
      device(0).await(member.sent.get(), caller);
    }
  }
}

void Team::send(const Piece& piece, Range rows, Range columns, Memory source,
                const Distribution& wanted, std::span<const Memory> targets) {
  const Member& sender = members_[piece.holder];
  sender.catch_up();
  spread::send(piece, rows, columns, source, wanted, targets, *sender.device, sender.sending.get());
}

void Team::send_all(const Distribution& held, std::span<const Memory> sources,
                    const Distribution& wanted, std::span<const Memory> targets) {
  if (sources.front().device != nullptr) {
    for (const Piece& piece : held.pieces) {
      send(piece, piece.rows, piece.columns, sources[piece.holder], wanted, targets);
    }
    return;
  }
  // Each GPU fetches its own from the host.
  for (const Piece& piece : wanted.pieces) {
    const Member& member = members_[piece.holder];
    member.catch_up();
    spread::send(held.pieces.front(), piece.rows, piece.columns, sources.front(), wanted, targets,
                 *member.device, member.sending.get());
  }
}

void Team::await_arrivals() {
  for (const Member& sender : members_) {
    sender.device->record(sender.sent.get(), sender.sending.get());
    for (const Member& member : members_)
      member.device->await(sender.sent.get(), member.computing.get());
  }
}

}  // namespace kilnfft::spread
