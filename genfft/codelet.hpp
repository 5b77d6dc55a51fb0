// A codelet: one radix's DFT as straight-line code, ordered to keep few values alive.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "genfft/expression.hpp"
#include "lib/model/kernel/kernel_spec.hpp"

namespace genfft {

inline constexpr int min_radix = 2;
using kilnfft::detail::max_radix;

// What a codelet knows of its input.
enum class Given : std::uint8_t {
  complex,
  half,     // its second half is zero, as Bluestein's algorithm pads it
  samples,  // it is real, so only the first half of the output is made
  bins,     // it is the first half of a real signal's spectrum, so the output is real
};

constexpr Given given_to(kilnfft::device::Action action) {
  if (action == kilnfft::device::Action::fold) return Given::samples;
  return action == kilnfft::device::Action::unfold ? Given::bins : Given::complex;
}

// Which DFT a codelet computes.
struct CodeletKey {
  int radix = 0;
  Given given = Given::complex;

  auto operator<=>(const CodeletKey&) const = default;
};

// Values are numbered by their place in `nodes`, where the inputs come first.
struct Codelet {
  // Of a butterfly's leg.
  struct Part {
    int leg = 0;
    bool is_imaginary = false;
  };

  CodeletKey key;
  std::vector<Part> inputs;
  std::vector<Node> nodes;
  std::vector<ComplexTerm> outputs;

  [[nodiscard]] int instructions() const;
  // The most values that are alive at once, with inputs alive from the start and outputs to the
  // end.
  [[nodiscard]] int peak_live_values() const;
};

const Codelet& codelet_for(CodeletKey key);

}  // namespace genfft
