// A codelet: one radix's DFT as straight-line code, ordered to keep few values alive.
#pragma once

#include <compare>
#include <vector>

#include "genfft/expression.hpp"
#include "lib/model/kernel/kernel_spec.hpp"

namespace genfft {

inline constexpr int min_radix = 2;
using kilnfft::detail::max_radix;

// Which DFT a codelet computes. Bluestein's algorithm pads its signal to twice the length or more.
struct CodeletKey {
  int radix = 0;
  bool second_half_is_zero = false;

  [[nodiscard]] int input_values() const { return second_half_is_zero ? radix : 2 * radix; }
  auto operator<=>(const CodeletKey&) const = default;
};

// Values are numbered by their place in `nodes`. The inputs come first, each real part before its
// imaginary part, and `outputs` is laid out in the same way.
struct Codelet {
  CodeletKey key;
  std::vector<Node> nodes;
  std::vector<NodeId> outputs;

  [[nodiscard]] int instructions() const {
    return static_cast<int>(nodes.size()) - key.input_values();
  }
  // The most values that are alive at once, with inputs alive from the start and outputs to the
  // end.
  [[nodiscard]] int peak_live_values() const;
};

const Codelet& codelet_for(CodeletKey key);

}  // namespace genfft
