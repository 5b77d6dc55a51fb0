// The discrete Fourier transform as an expression graph, by whichever identity is cheapest.
#pragma once

#include <vector>

#include "genfft/expression.hpp"

namespace genfft {

using Signal = std::vector<ComplexTerm>;

// y[f] = sum over t of x[t] * exp(-2 pi i f t / n). Every identity used passes x[0] to each output
// unscaled, so the outputs inherit its scale and no multiplication is left over. Only the imaginary
// parts of a real signal's bins, which x[0] does not reach, may keep a scale of their own.
Signal dft(Graph& graph, const Signal& x);

// The same for the n bins of a real signal, given those up to n/2. The result is real.
Signal dft_to_real(Graph& graph, const Signal& bins, int n);

}  // namespace genfft
