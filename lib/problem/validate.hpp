// Checks a Problem once, at the door, and puts it in the one form that the rest of the library
// sees.
#pragma once

#include <cstdint>
#include <vector>

#include "kilnfft/problem.hpp"

namespace kilnfft::detail {

// 128 GiB in fp32. Bluestein's padding of this length still fits four passes.
inline constexpr std::int64_t max_length = std::int64_t{1} << 34;

// A sound problem with no dimension of length 1 (but for the real axis, or the only one), and with
// its lists in order of increasing output stride (but for the real axis, which stays last). If its
// batch is empty, it has no axes.
class CheckedProblem : public Problem {
  friend CheckedProblem validate(const Problem& problem);
  explicit CheckedProblem(const Problem& problem) : Problem(problem) {}
};

// Throws if the problem is not sound. The result computes the same thing.
CheckedProblem validate(const Problem& problem);

// Orders loops by output stride, and joins those that continue one another.
std::vector<Dimension> simplified_loops(std::vector<Dimension> loops);

}  // namespace kilnfft::detail
