// What each of a problem's pointers must have behind it: in place, both arrays.
#pragma once

#include <algorithm>

#include "lib/problem/arrays.hpp"

namespace workloads {

inline kilnfft::detail::Span output_buffer(const kilnfft::Problem& problem) {
  const auto output = kilnfft::detail::output_array(problem).span();
  if (problem.placement == kilnfft::Placement::out_of_place) return output;
  const auto input = kilnfft::detail::input_array(problem).span();
  return {std::min(input.begin, output.begin), std::max(input.end, output.end)};
}

inline kilnfft::detail::Span input_buffer(const kilnfft::Problem& problem) {
  const bool is_shared = problem.placement == kilnfft::Placement::in_place;
  return is_shared ? output_buffer(problem) : kilnfft::detail::input_array(problem).span();
}

}  // namespace workloads
