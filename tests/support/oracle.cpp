#include "tests/support/oracle.hpp"

#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <ranges>

#include "lib/arrays.hpp"

namespace support {
namespace {

using kilnfft::Kind;
using kilnfft::Problem;

std::vector<Exact> with_rows_of(std::int64_t wanted, const std::vector<Exact>& data,
                                std::int64_t held) {
  std::vector<Exact> rows(data.size() / held * wanted);
  for (std::int64_t row = 0; row < std::ssize(data) / held; ++row) {
    std::copy_n(&data[row * held], std::min(wanted, held), &rows[row * wanted]);
  }
  return rows;
}

std::vector<Exact> complex_transform(const Problem& problem, std::vector<Exact> data) {
  std::vector<fftwl_iodim64> axes;
  std::ptrdiff_t points = 1;
  for (const kilnfft::Dimension& axis : problem.axes | std::views::reverse) {
    axes.push_back({axis.length, points, points});
    points *= axis.length;
  }
  const fftwl_iodim64 batch{std::ssize(data) / points, points, points};
  auto* values = reinterpret_cast<fftwl_complex*>(data.data());

  static std::mutex planner;  // FFTW's is not thread-safe
  const std::scoped_lock lock(planner);
  fftwl_plan plan = fftwl_plan_guru64_dft(
      static_cast<int>(axes.size()), axes.data(), 1, &batch, values, values,
      kilnfft::detail::is_inverse(problem.kind) ? FFTW_BACKWARD : FFTW_FORWARD, FFTW_ESTIMATE);
  fftwl_execute(plan);
  fftwl_destroy_plan(plan);
  for (Exact& value : data) value *= problem.scale;
  return data;
}

}  // namespace

// NumPy's irfftn, on any input, is the real part of the inverse transform of the stored bins, each
// of which counts twice unless it is its own conjugate along the last axis.
std::vector<Exact> exact_transform(const Problem& problem, std::vector<Exact> data) {
  if (data.empty()) return data;
  const std::int64_t length = problem.axes.back().length;
  const std::int64_t bins = kilnfft::detail::half_spectrum(length);
  if (problem.kind == Kind::complex_to_real) {
    for (std::int64_t i = 0; i < std::ssize(data); ++i) {
      if (2 * (i % bins) % length != 0) data[i] *= 2;
    }
    data = complex_transform(problem, with_rows_of(length, data, bins));
    for (Exact& value : data) value.imag(0);
    return data;
  }
  data = complex_transform(problem, std::move(data));
  return problem.kind == Kind::real_to_complex ? with_rows_of(bins, data, length) : data;
}

double error_bound(const Problem& problem) {
  constexpr double bounds[] = {5e-7, 1.2e-15, 5e-4, 4e-3};  // in the order of Precision
  double bits = 0;
  for (const kilnfft::Dimension& axis : problem.axes) bits += std::log2(axis.length);
  return bounds[static_cast<int>(problem.precision)] * std::sqrt(std::max(bits / 20, 1.0));
}

}  // namespace support
