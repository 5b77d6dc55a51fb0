#include "lib/passes/batch.hpp"

#include "lib/model/kernel/number_theory.hpp"

namespace kilnfft::detail {

std::int64_t count_of(std::span<const Dimension> dimensions) {
  std::int64_t count = 1;
  for (const Dimension& dimension : dimensions) count *= dimension.length;
  return count;
}

Repetition Repetition::in_bytes(int input_unit, int output_unit) const {
  Repetition bytes{input_offset * input_unit, output_offset * output_unit};
  for (const auto& [length, input, output] : repeats) {
    bytes.repeats.push_back({length, input * input_unit, output * output_unit});
  }
  return bytes;
}

// The inner loops stay whole while they fit, the next is cut, and the rest go to the host.
std::vector<Part> cut_batch(const std::vector<Dimension>& loops, std::int64_t capacity,
                            std::size_t most_loops) {
  Part part;
  auto next = loops.begin();
  for (; next != loops.end() && part.loops.size() < most_loops && next->length <= capacity;
       ++next) {
    part.loops.push_back(*next);
    capacity /= next->length;
  }
  std::vector<Dimension>& repeats = part.repetition.repeats;
  repeats.assign(next, loops.end());
  if (repeats.empty() || part.loops.size() == most_loops || capacity == 1) return {part};

  const auto [length, input, output] = repeats.front();
  const std::int64_t piece = ceil_div(length, ceil_div(length, capacity));
  const std::int64_t pieces = length / piece;
  part.loops.push_back({piece, input, output});
  repeats.front() = {pieces, piece * input, piece * output};
  if (length % piece == 0) return {part};

  Part rest{
      part.loops,
      {pieces * piece * input, pieces * piece * output, {repeats.begin() + 1, repeats.end()}}};
  rest.loops.back().length = length % piece;
  return {part, rest};
}

}  // namespace kilnfft::detail
