// Makes executions that use the same memory take turns, whatever their streams and threads.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "lib/gpu/device.hpp"

namespace kilnfft::detail {

// Memory for the work that is enqueued on one stream while this lives.
using Loan = std::shared_ptr<std::byte>;

// No stream here may be capturing, since a graph runs whenever its owner likes.
class Turns {
 public:
  explicit Turns(Device& device) : device_(device) {}

  // The stream waits for every earlier turn in these bytes, and every later turn will wait for it.
  // The loan keeps `owner` alive.
  Loan take(Workspace area, Stream stream, Loan owner = {});

  // Whether a turn would wait for nothing: on the stream of this identity or, with none, on any.
  [[nodiscard]] bool is_clear(Workspace area, std::optional<std::uint64_t> stream);
  void await_on_host(Workspace area);

 private:
  struct Taken {
    Workspace area;
    std::uint64_t stream = 0;
    std::shared_ptr<CUevent_st> end;
    std::optional<std::thread::id> enqueuer;  // until `end` is recorded
  };

  void finish(std::list<Taken>::iterator turn, Stream stream) noexcept;
  void forget_finished_turns();

  Device& device_;
  std::mutex mutex_;
  std::condition_variable recorded_;
  std::list<Taken> turns_;
  std::size_t room_ = 0;  // for turns, before it is time to forget some
};

}  // namespace kilnfft::detail
