// Cuts a batch into parts that the host repeats. That keeps workspace, grids and counters bounded,
// however large the batch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kilnfft/problem.hpp"

namespace kilnfft::detail {

// The product of the lengths.
std::int64_t count_of(std::span<const Dimension> dimensions);

// Where the parts of one shape begin.
struct Repetition {
  std::int64_t input_offset = 0;
  std::int64_t output_offset = 0;
  std::vector<Dimension> repeats;

  [[nodiscard]] Repetition in_bytes(int input_unit, int output_unit) const;

  // Calls visit(input offset, output offset) for each part.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::int64_t part = 0, count = count_of(repeats); part < count; ++part) {
      std::int64_t input = input_offset;
      std::int64_t output = output_offset;
      std::int64_t rest = part;
      for (const Dimension& loop : repeats) {
        input += rest % loop.length * loop.input_stride;
        output += rest % loop.length * loop.output_stride;
        rest /= loop.length;
      }
      visit(input, output);
    }
  }
};

struct Part {
  std::vector<Dimension> loops;
  Repetition repetition;
};

// A part has at most `capacity` members in `most_loops` loops. There are one or two shapes of
// part, the larger first.
std::vector<Part> cut_batch(const std::vector<Dimension>& loops, std::int64_t capacity,
                            std::size_t most_loops);

}  // namespace kilnfft::detail
