// Solves Poisson's equation, laplacian(u) = f, in a periodic box, and checks u against the answer.
//
// Both transforms are real and in place, so each row of the grid is padded to the size of its bins.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <kilnfft/kilnfft.hpp>
#include <numbers>

#include "gpu_array.hpp"

namespace {

using kilnfft::Kind;
using Grid = std::vector<double>;

// The box's side is 2 pi, so wave numbers are whole.
constexpr std::int64_t depth = 40;
constexpr std::int64_t height = 48;
constexpr std::int64_t width = 50;
constexpr std::int64_t pitch = 2 * (width / 2 + 1);

// Calls visit(z, y, x, place) for the first `row` values of each row.
template <class Visit>
void for_each_point(std::int64_t row, Visit visit) {
  for (std::int64_t z = 0; z < depth; ++z) {
    for (std::int64_t y = 0; y < height; ++y) {
      for (std::int64_t x = 0; x < row; ++x) visit(z, y, x, (z * height + y) * pitch + x);
    }
  }
}

double angle(std::int64_t i, std::int64_t length) {
  return 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(length);
}

// u = sin(x) exp(cos(y) + sin(z)), whose mean is zero.
void make_problem(Grid& u, Grid& f) {
  for_each_point(width, [&](std::int64_t k, std::int64_t j, std::int64_t i, std::int64_t place) {
    const double y = angle(j, height);
    const double z = angle(k, depth);
    u[place] = std::sin(angle(i, width)) * std::exp(std::cos(y) + std::sin(z));
    f[place] = u[place] * (std::pow(std::sin(y), 2) - std::cos(y) + std::pow(std::cos(z), 2) -
                           std::sin(z) - 1);
  });
}

Grid transformed(const Grid& grid, Kind kind) {
  const kilnfft::Plan plan(kilnfft::Problem::packed({depth, height, width}, 1,
                                                    kilnfft::Precision::f64, kind,
                                                    kilnfft::Placement::in_place)
                               .with(kilnfft::Normalisation::backward));
  const GpuArray<double> data(grid);
  plan.execute(data.data(), data.data());
  return data.to_host();
}

// An application would do this in a kernel. Here it is on the host, to need only a host compiler.
void invert_laplacian(Grid& bins) {
  for_each_point(pitch, [&](std::int64_t z, std::int64_t y, std::int64_t part, std::int64_t place) {
    const std::int64_t kz = std::min(z, depth - z);
    const std::int64_t ky = std::min(y, height - y);
    const std::int64_t kx = part / 2;
    const auto square = static_cast<double>(kx * kx + ky * ky + kz * kz);
    bins[place] = square == 0 ? 0 : -bins[place] / square;
  });
}

}  // namespace

int main() {
  try {
    Grid exact(depth * height * pitch);
    Grid f = exact;
    make_problem(exact, f);

    Grid bins = transformed(f, Kind::real_to_complex);
    invert_laplacian(bins);
    const Grid u = transformed(bins, Kind::complex_to_real);

    double noise = 0;
    double power = 0;
    for_each_point(width, [&](auto /*z*/, auto /*y*/, auto /*x*/, std::int64_t place) {
      noise += std::pow(u[place] - exact[place], 2);
      power += std::pow(exact[place], 2);
    });
    const double error = std::sqrt(noise / power);
    std::printf("relative error %.1e on a %ld x %ld x %ld grid\n", error, depth, height, width);
    return error < 1e-14 ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
