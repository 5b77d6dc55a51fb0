// What to transform: everything about a transform but its pointers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kilnfft {

// y[f] = scale * sum over t of x[t] * exp(-2 pi i f t / n), with + in the exponent for `inverse`.
enum class Kind : std::uint8_t { forward, inverse };

// An element is two of these, the real part first.
enum class Precision : std::uint8_t { f32, f64 };

enum class Placement : std::uint8_t { out_of_place, in_place };

// Strides count elements, and may be negative.
struct Dimension {
  std::int64_t length = 1;
  std::int64_t input_stride = 1;
  std::int64_t output_stride = 1;

  bool operator==(const Dimension&) const = default;
};

struct Problem {
  Kind kind = Kind::forward;
  Precision precision = Precision::f32;
  Placement placement = Placement::out_of_place;
  double scale = 1;
  std::vector<Dimension> axes;   // transformed
  std::vector<Dimension> loops;  // repeated over: the batch

  // `batch` forward transforms of a row-major array each, one after another in memory.
  static Problem packed(const std::vector<std::int64_t>& lengths, std::int64_t batch = 1,
                        Precision precision = Precision::f32);

  bool operator==(const Problem&) const = default;
};

// The one-line text form, as in "inv f64 4096 batch=100 in-place scale=0.25".
std::string to_string(const Problem& problem);
Problem parse_problem(std::string_view text);

}  // namespace kilnfft
