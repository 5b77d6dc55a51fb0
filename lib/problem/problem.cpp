// The ways to make a Problem, but for its text form.
#include "kilnfft/problem.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "lib/problem/arrays.hpp"

namespace kilnfft {
namespace {

std::int64_t saturated_product(std::int64_t a, std::int64_t b) {
  std::int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

}  // namespace

Dimension detail::Packing::next(std::int64_t length) {
  const Dimension dimension{length, input_stride_, output_stride_};
  std::int64_t inputs = std::max<std::int64_t>(length, 1);
  std::int64_t outputs = inputs;
  if (is_first_ && is_real(kind_)) {
    std::int64_t& samples = kind_ == Kind::real_to_complex ? inputs : outputs;
    std::int64_t& bins = kind_ == Kind::real_to_complex ? outputs : inputs;
    bins = half_spectrum(bins);
    if (placement_ == Placement::in_place) samples = saturated_product(2, bins);
  }
  is_first_ = false;
  input_stride_ = saturated_product(input_stride_, inputs);
  output_stride_ = saturated_product(output_stride_, outputs);
  return dimension;
}

Problem Problem::packed(const std::vector<std::int64_t>& lengths, std::int64_t batch,
                        Precision precision, Kind kind, Placement placement) {
  Problem problem{.kind = kind, .precision = precision, .placement = placement};
  detail::Packing packing(kind, placement);
  for (const std::int64_t length : lengths | std::views::reverse) {
    problem.axes.push_back(packing.next(length));
  }
  std::ranges::reverse(problem.axes);
  problem.loops = {packing.next(batch)};
  return problem;
}

Problem Problem::with(Normalisation normalisation) const {
  double points = 1;
  for (const Dimension& axis : axes) points *= static_cast<double>(axis.length);
  const bool divides = detail::is_inverse(kind) == (normalisation == Normalisation::backward);
  Problem problem = *this;
  problem.scale = divides ? 1 / points : 1;
  if (normalisation == Normalisation::ortho) problem.scale = 1 / std::sqrt(points);
  return problem;
}

}  // namespace kilnfft
