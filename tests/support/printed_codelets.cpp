#include "tests/support/printed_codelets.hpp"

#include <utility>

#include "codelets/device/complex.cuh"

namespace kilnfft::device {
#include "all_codelets.inc"
}  // namespace kilnfft::device

namespace support {
namespace {

template <int Radix>
void run_if_it_fits(std::vector<std::complex<double>>& values) {
  if (values.size() != Radix) return;
  kilnfft::device::Complex<double> v[Radix];
  for (int i = 0; i < Radix; ++i) v[i] = {values[i].real(), values[i].imag()};
  dft(v);
  for (int i = 0; i < Radix; ++i) values[i] = {v[i].re, v[i].im};
}

}  // namespace

std::vector<std::complex<double>> run_printed_codelet(std::vector<std::complex<double>> values) {
  [&]<int... Steps>(std::integer_sequence<int, Steps...>) {
    (run_if_it_fits<Steps + 2>(values), ...);
  }(std::make_integer_sequence<int, 127>{});
  return values;
}

}  // namespace support
