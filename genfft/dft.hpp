// The discrete Fourier transform as an expression graph, by whichever identity is cheapest.
#pragma once

#include <vector>

#include "genfft/expression.hpp"

namespace genfft {

using Signal = std::vector<ComplexTerm>;

// y[f] = sum over t of x[t] * exp(-2 pi i f t / n). Every identity used passes x[0] to each output
// unscaled, so the outputs inherit its scale and no multiplication is left over.
Signal dft(Graph& graph, const Signal& x);

}  // namespace genfft
