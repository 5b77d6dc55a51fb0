// Which work a GPU would be sure to have finished before some other work starts.
//
// The emulator does everything at once, in the order of the calls, which hides every missing wait.
// So each byte remembers its last writer and reader, and an access is a fault unless streams,
// events, the host or a launch's counters put it after those that it conflicts with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <memory>

namespace emulator {

// A copy, a fill or a cluster of blocks, numbered in the order of the calls.
using Actor = std::uint32_t;

// For some streams, the actors on each that are covered: those below this one.
using Clock = std::map<std::uint64_t, Actor>;

void merge(Clock& clock, const Clock& other);
// The host has waited for all of that.
void finish(const Clock& clock);
bool is_finished(const Clock& clock);

// The accesses that follow belong to a new piece of work, which comes after all that the stream's
// clock covers and is then covered too. It starts as one actor, which comes before its `clusters`.
void begin_work(std::uint64_t stream, Clock& clock, std::uint32_t clusters = 0);
void begin_cluster(std::uint32_t cluster);

// The running cluster has been counted, or has seen so many be.
void release(const void* counter);
void acquire(const void* counter, std::uint32_t count);

enum class Use : std::uint8_t {
  hint,  // a prefetch
  read,
  write,
  count,  // atomically, along with the rest of the launch
};

// Of one allocation.
class History {
 public:
  explicit History(std::size_t bytes);

  // Returns what is wrong with the access, or null.
  const char* note(std::size_t offset, std::size_t bytes, Use use);

 private:
  static constexpr std::size_t cell_bytes = 2;
  struct Cell {
    Actor writer;
    Actor reader;
  };

  std::unique_ptr<Cell[], decltype(&std::free)> cells_;
};

}  // namespace emulator
