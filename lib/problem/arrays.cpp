#include "lib/problem/arrays.hpp"

#include "lib/model/kernel/schedule.hpp"

namespace kilnfft::detail {
namespace {

Array array_of(const Problem& problem, std::int64_t Dimension::* stride, Kind real_if) {
  Array array{.precision = problem.precision, .is_real = problem.kind == real_if};
  for (const auto* dimensions : {&problem.loops, &problem.axes}) {
    for (const Dimension& each : *dimensions) array.indices.push_back({each.length, each.*stride});
  }
  if (is_real(problem.kind) && !array.is_real && !problem.axes.empty()) {
    array.indices.back().length = half_spectrum(array.indices.back().length);
  }
  return array;
}

}  // namespace

int Array::element_bytes() const { return detail::element_bytes(precision) / (is_real ? 2 : 1); }

Span Array::span() const {
  Span span{0, element_bytes()};
  for (const auto& [length, stride] : indices) {
    if (length == 0) return {};
  }
  for (const auto& [length, stride] : indices) {
    const std::int64_t reach = (length - 1) * stride * element_bytes();
    (reach < 0 ? span.begin : span.end) += reach;
  }
  return span;
}

Array input_array(const Problem& problem) {
  return array_of(problem, &Dimension::input_stride, Kind::real_to_complex);
}

Array output_array(const Problem& problem) {
  return array_of(problem, &Dimension::output_stride, Kind::complex_to_real);
}

}  // namespace kilnfft::detail
