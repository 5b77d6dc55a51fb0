// A plan's substance: launches bound to their tables. Running it decides nothing but, for a real
// array, which of two lists of launches suits its alignment.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lib/arrays.hpp"
#include "lib/bind.hpp"
#include "lib/device.hpp"
#include "lib/itinerary.hpp"

namespace kilnfft::detail {

class Executable {
 public:
  // With tables of its own, and ready to run.
  Executable(const Problem& problem, const Strategy& strategy, Device& device)
      : Executable(problem, strategy, device, TableBuilder(device)) {}
  // It may run once the builder has been awaited.
  Executable(const Problem& problem, const Strategy& strategy, Device& device,
             TableBuilder& tables);

  // Checks nothing. A null workspace is taken from the stream-ordered pool.
  void enqueue(const std::byte* input, std::byte* output, std::byte* workspace,
               Stream stream) const;

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] const Array& input() const { return input_; }
  [[nodiscard]] const Array& output() const { return output_; }
  [[nodiscard]] Span input_span() const { return input_span_; }
  [[nodiscard]] Span output_span() const { return output_span_; }
  [[nodiscard]] std::size_t workspace_bytes() const { return workspace_bytes_; }
  [[nodiscard]] const std::string& description() const { return description_; }

 private:
  struct BoundSlice {
    std::vector<BoundLaunch> launches;
    Home source = Home::input;
    Home target = Home::output;
    Repetition repetition;
  };

  struct BoundRound {
    std::vector<BoundSlice> slices;
    Repetition repetition;
  };

  struct BoundRoute {
    std::vector<BoundRound> rounds;
    WorkspaceSizes workspace;
  };

  Executable(const Problem& problem, const Strategy& strategy, Device& device, TableBuilder&& own)
      : Executable(problem, strategy, device, own) {
    own.await();
  }

  BoundRoute bind_all(const Route& route, TableBuilder& tables);
  static std::vector<Grid*> grids_of(BoundRoute& route);
  BoundSlice bind_slice(const LoweredTask& task, const Slice& slice, std::int64_t rounds,
                        TableBuilder& tables);
  void launch_all(const BoundSlice& slice, std::byte* source, std::byte* target, std::byte* scratch,
                  std::byte* counters, Stream stream) const;

  Problem problem_;
  Device& device_;
  Array input_;
  Array output_;
  Span input_span_;
  Span output_span_;
  BoundRoute usual_;
  BoundRoute unaligned_;
  Tables tables_;
  std::size_t workspace_bytes_ = 0;
  std::string description_;
};

}  // namespace kilnfft::detail
