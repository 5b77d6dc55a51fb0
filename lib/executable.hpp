// A plan's substance: launches bound to their tables. Running it decides nothing but, for a real
// array, which of two lists of launches suits its alignment.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lib/arrays.hpp"
#include "lib/bind.hpp"
#include "lib/device.hpp"
#include "lib/recipe.hpp"

namespace kilnfft::detail {

class Executable {
 public:
  // Waits for its tables.
  Executable(const Problem& problem, const Strategy& strategy, Device& device);

  // Checks nothing. A null workspace is taken from the stream-ordered pool.
  void enqueue(const std::byte* input, std::byte* output, std::byte* workspace,
               Stream stream) const;

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] const Array& input() const { return input_; }
  [[nodiscard]] const Array& output() const { return output_; }
  [[nodiscard]] std::size_t workspace_bytes() const {
    return scratch_bytes_ + stash_bytes_ + counter_bytes_;
  }
  [[nodiscard]] const std::string& description() const { return description_; }

 private:
  struct BoundSlice {
    std::vector<BoundLaunch> launches;
    Home source = Home::input;
    Home target = Home::output;
    Repetition repetition;
  };

  // Every task's slices, for as much of the batch as the stash holds.
  struct Round {
    std::vector<BoundSlice> slices;
    Repetition repetition;
  };

  std::vector<Round> bind_chain(const Problem& sound, bool moves_pairs, const Recipes& recipes,
                                TableBuilder& tables);
  void add_task(const Task& task, const Recipe& recipe, Round& round, TableBuilder& tables);
  void launch_all(const BoundSlice& slice, std::byte* source, std::byte* target,
                  std::byte* workspace, Stream stream) const;

  Problem problem_;
  Device& device_;
  Array input_;
  Array output_;
  std::vector<Round> rounds_;
  std::vector<Round> unaligned_rounds_;
  std::vector<DeviceMemory> tables_;
  // The workspace, in this order.
  std::size_t scratch_bytes_ = 0;
  std::size_t stash_bytes_ = 0;
  std::size_t counter_bytes_ = 0;
  std::string description_;
};

}  // namespace kilnfft::detail
