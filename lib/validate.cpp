#include "lib/validate.hpp"

#include <algorithm>
#include <cmath>

#include "kilnfft/error.hpp"
#include "lib/model/schedule.hpp"

namespace kilnfft::detail {
namespace {

// Far beyond any memory, yet small enough that a padded stride in bytes cannot overflow.
constexpr std::int64_t max_elements = std::int64_t{1} << 52;

using Stride = std::int64_t Dimension::*;

[[noreturn]] void refuse(const Problem& problem, const std::string& cause) {
  throw Error(ErrorCode::invalid_problem, to_string(problem) + ": " + cause);
}

std::vector<Dimension> all_dimensions(const Problem& problem) {
  std::vector<Dimension> dimensions = problem.axes;
  dimensions.insert(dimensions.end(), problem.loops.begin(), problem.loops.end());
  return dimensions;
}

bool is_empty(const Problem& problem) {
  return std::ranges::any_of(problem.loops, [](const Dimension& loop) { return loop.length == 0; });
}

std::vector<Dimension> by_output_stride(std::vector<Dimension> dimensions) {
  std::erase_if(dimensions, [](const Dimension& dimension) { return dimension.length == 1; });
  std::ranges::stable_sort(dimensions, {},
                           [](const Dimension& each) { return std::abs(each.output_stride); });
  return dimensions;
}

void check_values(const Problem& problem) {
  if (problem.kind > Kind::inverse || problem.precision > Precision::f64 ||
      problem.placement > Placement::in_place) {
    throw Error(ErrorCode::invalid_problem, "the kind, precision or placement has no such value");
  }
  if (problem.axes.empty()) refuse(problem, "there is no axis to transform");
  for (const Dimension& axis : problem.axes) {
    if (axis.length < 1) refuse(problem, "a length must be at least 1");
    if (axis.length > max_length) refuse(problem, "a length may be at most 2^34");
  }
  for (const Dimension& loop : problem.loops) {
    if (loop.length < 0) refuse(problem, "a batch cannot be negative");
  }
  const int scale_class = problem.precision == Precision::f32
                              ? std::fpclassify(static_cast<float>(problem.scale))
                              : std::fpclassify(problem.scale);
  if (scale_class != FP_NORMAL && problem.scale != 0) {
    refuse(problem, "the scale must be finite, and not underflow, in the problem's precision");
  }
}

// In floating point, which cannot overflow and is exact up to the limit.
void check_size(const Problem& problem) {
  for (const Stride stride : {&Dimension::input_stride, &Dimension::output_stride}) {
    double reach = 0;
    for (const Dimension& dimension : all_dimensions(problem)) {
      reach += static_cast<double>(dimension.length - 1) *
               std::abs(static_cast<double>(dimension.*stride));
    }
    if (reach >= static_cast<double>(max_elements)) {
      refuse(problem, "a buffer may span at most 2^52 elements");
    }
  }
}

void check_layout(const Problem& problem) {
  std::int64_t reach = 0;
  for (const Dimension& dimension : by_output_stride(all_dimensions(problem))) {
    if (std::abs(dimension.output_stride) <= reach) {
      refuse(problem, "the output overlaps itself: stride " +
                          std::to_string(dimension.output_stride) + " does not clear the " +
                          std::to_string(reach + 1) + " elements that the shorter strides span");
    }
    reach += (dimension.length - 1) * std::abs(dimension.output_stride);
    if (problem.placement == Placement::in_place &&
        dimension.input_stride != dimension.output_stride) {
      refuse(problem, "in place, the input and output strides must be equal");
    }
  }
}

Span span_of(const Problem& problem, Stride stride) {
  if (is_empty(problem)) return {};
  const int bytes = element_bytes(problem.precision);
  Span span{0, bytes};
  for (const Dimension& dimension : all_dimensions(problem)) {
    const std::int64_t reach = (dimension.length - 1) * (dimension.*stride) * bytes;
    (reach < 0 ? span.begin : span.end) += reach;
  }
  return span;
}

}  // namespace

Span input_span(const Problem& problem) { return span_of(problem, &Dimension::input_stride); }
Span output_span(const Problem& problem) { return span_of(problem, &Dimension::output_stride); }

Problem normalised(const Problem& problem) {
  check_values(problem);
  Problem result = problem;
  if (is_empty(problem)) {
    result.axes.clear();
    return result;
  }
  check_size(problem);
  check_layout(problem);
  result.axes = by_output_stride(problem.axes);
  if (result.axes.empty()) result.axes.emplace_back();
  result.loops = simplified_loops(problem.loops);
  return result;
}

std::vector<Dimension> simplified_loops(std::vector<Dimension> loops) {
  std::vector<Dimension> joined;
  for (const Dimension& loop : by_output_stride(std::move(loops))) {
    if (!joined.empty() && loop.input_stride == joined.back().input_stride * joined.back().length &&
        loop.output_stride == joined.back().output_stride * joined.back().length) {
      joined.back().length *= loop.length;
    } else {
      joined.push_back(loop);
    }
  }
  return joined;
}

}  // namespace kilnfft::detail
