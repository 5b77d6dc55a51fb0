// A plan's substance: launches bound to their tables. Running it decides nothing.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lib/bind.hpp"
#include "lib/device.hpp"
#include "lib/recipe.hpp"
#include "lib/validate.hpp"

namespace kilnfft::detail {

class Executable {
 public:
  // Takes a recipe for each of axis_tasks(), and waits for its tables.
  Executable(const Problem& problem, const std::vector<Recipe>& recipes, Device& device);

  // Checks nothing. A null workspace is taken from the stream-ordered pool.
  void enqueue(const std::byte* input, std::byte* output, std::byte* workspace,
               Stream stream) const;

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] Span input_span() const { return input_span_; }
  [[nodiscard]] Span output_span() const { return output_span_; }
  [[nodiscard]] std::size_t workspace_bytes() const { return scratch_bytes_ + counter_bytes_; }
  [[nodiscard]] const std::string& description() const { return description_; }

 private:
  // A Slice, with offsets and strides in bytes.
  struct BoundSlice {
    std::vector<BoundLaunch> launches;
    bool reads_output = false;
    std::int64_t source_offset = 0;
    std::int64_t target_offset = 0;
    std::vector<Dimension> repeats;
  };

  void add_slice(const Slice& slice, bool reads_output, TableBuilder& tables);
  void repeat(const BoundSlice& slice, std::size_t loops, const std::byte* source,
              std::byte* target, std::byte* workspace, Stream stream) const;

  Problem problem_;
  Device& device_;
  Span input_span_;
  Span output_span_;
  std::vector<BoundSlice> slices_;
  std::vector<DeviceMemory> tables_;
  std::size_t scratch_bytes_ = 0;
  std::size_t counter_bytes_ = 0;
  std::string description_;
};

}  // namespace kilnfft::detail
