#include "tests/support/oracle.hpp"

#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <ranges>

namespace support {

std::vector<Exact> exact_transform(const kilnfft::Problem& problem, std::vector<Exact> data) {
  if (data.empty()) return data;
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
      problem.kind == kilnfft::Kind::forward ? FFTW_FORWARD : FFTW_BACKWARD, FFTW_ESTIMATE);
  fftwl_execute(plan);
  fftwl_destroy_plan(plan);
  for (Exact& value : data) value *= problem.scale;
  return data;
}

double error_bound(const kilnfft::Problem& problem) {
  double bits = 0;
  for (const kilnfft::Dimension& axis : problem.axes) bits += std::log2(axis.length);
  const double bound = problem.precision == kilnfft::Precision::f32 ? 5e-7 : 1.2e-15;
  return bound * std::sqrt(std::max(bits / 20, 1.0));
}

}  // namespace support
