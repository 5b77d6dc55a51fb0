#include <cmath>
#include <cuda/std/complex>

#include "tests/support/tone_kernels.hpp"

namespace support {
namespace {

using Complex = cuda::std::complex<double>;

constexpr int tones = 2;
constexpr int impulses = 2;
constexpr int blocks = 4096;
constexpr int threads = 256;

struct Point {
  std::int64_t at[3];

  __device__ bool operator==(const Point& other) const {
    return at[0] == other.at[0] && at[1] == other.at[1] && at[2] == other.at[2];
  }
};

__host__ __device__ std::int64_t points_of(const ToneShape& shape, std::int64_t row) {
  return shape.lengths[0] * shape.lengths[1] * row;
}

__device__ Point point_at(const ToneShape& shape, std::int64_t row, std::int64_t i) {
  return {{i / row / shape.lengths[1] % shape.lengths[0], i / row % shape.lengths[1], i % row}};
}

__device__ Point hashed(const ToneShape& shape, std::int64_t member, int which) {
  std::uint64_t bits = (member * (tones + impulses) + which + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  return point_at(shape, shape.lengths[2], static_cast<std::int64_t>((bits ^ bits >> 27) >> 1));
}

// exp(2 pi i a . b / lengths), for lengths up to 2^32.
__device__ Complex wave(const ToneShape& shape, const Point& a, const Point& b) {
  double turns = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const std::uint64_t length = shape.lengths[axis];
    turns += static_cast<double>(std::uint64_t(a.at[axis]) * b.at[axis] % length) / length;
  }
  return {cospi(2 * turns), sinpi(2 * turns)};
}

// A tone's amplitude gives it the energy of an impulse.
__global__ void write(ToneShape shape, float* input) {
  const std::int64_t points = points_of(shape, shape.lengths[2]);
  for (std::int64_t i = blockIdx.x * threads + threadIdx.x; i < points * shape.batch;
       i += blocks * threads) {
    const Point time = point_at(shape, shape.lengths[2], i);
    Complex x = 0;
    for (int k = 0; k < tones; ++k) x += wave(shape, hashed(shape, i / points, k), time);
    x /= sqrt(static_cast<double>(points));
    for (int k = 0; k < impulses; ++k)
      x += time == hashed(shape, i / points, tones + k) ? 1 + k : 0;
    input[shape.is_real ? i : 2 * i] = static_cast<float>(x.real());
    if (!shape.is_real) input[2 * i + 1] = static_cast<float>(x.imag());
  }
}

__device__ Complex spectrum(const ToneShape& shape, std::int64_t member, const Point& bin) {
  const double peak = sqrt(static_cast<double>(points_of(shape, shape.lengths[2])));
  Point mirror{};
  for (int axis = 0; axis < 3; ++axis) {
    mirror.at[axis] = (shape.lengths[axis] - bin.at[axis]) % shape.lengths[axis];
  }
  Complex y = 0;
  for (int k = 0; k < tones; ++k) {
    const Point tone = hashed(shape, member, k);
    y += shape.is_real ? peak / 2 * ((bin == tone) + (mirror == tone)) : peak * (bin == tone);
  }
  for (int k = 0; k < impulses; ++k) {
    y += (1.0 + k) * conj(wave(shape, hashed(shape, member, tones + k), bin));
  }
  return y;
}

struct Sums {
  double noise;
  double power;
};

__global__ void compare(ToneShape shape, std::int64_t row, const float2* output, Sums* sums) {
  const std::int64_t bins = points_of(shape, row);
  double noise = 0;
  double power = 0;
  for (std::int64_t i = blockIdx.x * threads + threadIdx.x; i < bins * shape.batch;
       i += blocks * threads) {
    const Complex expected = spectrum(shape, i / bins, point_at(shape, row, i));
    const double error = norm(Complex(output[i].x, output[i].y) - expected);
    noise += error;
    power += norm(expected);
  }
  atomicAdd(&sums->noise, noise);
  atomicAdd(&sums->power, power);
}

}  // namespace

void write_tones(const ToneShape& shape, float* input) { write<<<blocks, threads>>>(shape, input); }

double error_of_tones(const ToneShape& shape, const float* output) {
  Sums* sums = nullptr;
  if (cudaMallocManaged(&sums, sizeof *sums) != cudaSuccess) return NAN;
  *sums = {};
  const std::int64_t row = shape.is_real ? shape.lengths[2] / 2 + 1 : shape.lengths[2];
  compare<<<blocks, threads>>>(shape, row, reinterpret_cast<const float2*>(output), sums);
  const double error =
      cudaDeviceSynchronize() == cudaSuccess ? std::sqrt(sums->noise / sums->power) : NAN;
  cudaFree(sums);
  return error;
}

}  // namespace support
