// A problem's input and output as arrays in memory, whatever its kind and precision.
#pragma once

#include <cstdint>
#include <vector>

#include "kilnfft/problem.hpp"

namespace kilnfft::detail {

constexpr bool is_real(Kind kind) {
  return kind == Kind::real_to_complex || kind == Kind::complex_to_real;
}
constexpr bool is_inverse(Kind kind) {
  return kind == Kind::inverse || kind == Kind::complex_to_real;
}

// Whether its kind, precision and placement are values that the text form can name.
bool has_names(const Problem& problem);

// The bins that describe a real signal: the others are their conjugates.
constexpr std::int64_t half_spectrum(std::int64_t length) { return length / 2 + 1; }

// The bytes that an array spans, from its pointer; empty if it has no elements.
struct Span {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  [[nodiscard]] bool empty() const { return begin == end; }
};

struct Array {
  struct Index {
    std::int64_t length = 1;
    std::int64_t stride = 1;
  };

  Precision precision = Precision::f32;
  bool is_real = false;
  std::vector<Index> indices;  // the problem's loops, then its axes

  [[nodiscard]] int element_bytes() const;
  [[nodiscard]] Span span() const;
};

// Takes a problem's dimensions from the fastest to the slowest. Validation reports an overflow.
class Packing {
 public:
  Packing(Kind kind, Placement placement) : kind_(kind), placement_(placement) {}

  // A dimension packed round the earlier ones.
  Dimension next(std::int64_t length);

 private:
  Kind kind_;
  Placement placement_;
  bool is_first_ = true;
  std::int64_t input_stride_ = 1;
  std::int64_t output_stride_ = 1;
};

Array input_array(const Problem& problem);
Array output_array(const Problem& problem);

}  // namespace kilnfft::detail
