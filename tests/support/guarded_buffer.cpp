#include "tests/support/guarded_buffer.hpp"

#include <algorithm>
#include <cstring>
#include <random>

#include "lib/model/number_theory.hpp"
#include "lib/validate.hpp"
#include "tests/support/testbed.hpp"

namespace support {
namespace {

using namespace kilnfft;

constexpr std::int64_t guard_bytes = 4096;
constexpr std::byte blank{0xff};

template <class Real>
void put(std::byte* place, std::complex<double> value) {
  const std::complex<Real> rounded(value);
  std::memcpy(place, &rounded, sizeof rounded);
}

template <class Real>
Exact get(const std::byte* place) {
  Real parts[2];
  std::memcpy(parts, place, sizeof parts);
  return {parts[0], parts[1]};
}

}  // namespace

GuardedBuffer::GuardedBuffer(const Problem& problem, Side side, std::int64_t shift)
    : precision_(problem.precision) {
  const detail::Span span =
      side == Side::input ? detail::input_span(problem) : detail::output_span(problem);
  origin_ = detail::round_up(guard_bytes - span.begin, guard_bytes) + shift;
  bytes_ = origin_ + span.end + guard_bytes;
  memory_ = test_device().allocate(bytes_);

  places_ = {origin_};
  for (const auto* dimensions : {&problem.loops, &problem.axes}) {
    for (const Dimension& dimension : *dimensions) {
      const std::int64_t stride =
          side == Side::input ? dimension.input_stride : dimension.output_stride;
      std::vector<std::int64_t> finer;
      finer.reserve(places_.size() * dimension.length);
      for (const std::int64_t place : places_) {
        for (std::int64_t i = 0; i < dimension.length; ++i) {
          finer.push_back(place + i * stride * detail::element_bytes(precision_));
        }
      }
      places_ = std::move(finer);
    }
  }
}

GuardedBuffer::Image GuardedBuffer::blank_image() const {
  Image image(bytes_, blank);
  return image;
}

GuardedBuffer::Image GuardedBuffer::random_image(std::uint64_t seed) const {
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<double> uniform(-1, 1);
  const auto store = precision_ == Precision::f32 ? put<float> : put<double>;
  Image image = blank_image();
  for (const std::int64_t place : places_) store(&image[place], {uniform(random), uniform(random)});
  return image;
}

std::vector<Exact> GuardedBuffer::elements(const Image& image) const {
  const auto load = precision_ == Precision::f32 ? get<float> : get<double>;
  std::vector<Exact> values;
  values.reserve(places_.size());
  for (const std::int64_t place : places_) values.push_back(load(&image[place]));
  return values;
}

bool GuardedBuffer::is_blank_outside_elements(Image image) const {
  for (const std::int64_t place : places_) {
    std::fill_n(&image[place], detail::element_bytes(precision_), blank);
  }
  return std::ranges::count(image, blank) == std::ssize(image);
}

void GuardedBuffer::write(const Image& image) const {
  test_device().copy(memory_.get(), image.data(), bytes_, nullptr);
  test_device().synchronise(nullptr);
}

GuardedBuffer::Image GuardedBuffer::read() const {
  Image image(bytes_);
  test_device().copy(image.data(), memory_.get(), bytes_, nullptr);
  test_device().synchronise(nullptr);
  return image;
}

}  // namespace support
