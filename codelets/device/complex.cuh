// Complex arithmetic with every rounding spelled out.
#pragma once

#include <cmath>

#include "platform.cuh"

namespace kilnfft::device {

using std::fma;

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re;
  Real im;
};

template <class Real>
KILNFFT_INLINE Complex<Real> read_table(const Complex<Real>* address) {
  Complex<Real> z;
  load_pair(address, z.re, z.im, false);
  return z;
}

template <class Real>
KILNFFT_INLINE Complex<Real> operator+(Complex<Real> a, Complex<Real> b) {
  return {a.re + b.re, a.im + b.im};
}

template <class Real>
KILNFFT_INLINE Complex<Real> conjugate(Complex<Real> z) {
  return {z.re, -z.im};
}

// In this form the product can overwrite a, and shares two multiplications with a * conjugate(b).
template <class Real>
KILNFFT_INLINE Complex<Real> operator*(Complex<Real> a, Complex<Real> b) {
  return {fma(a.re, b.re, -(a.im * b.im)), fma(a.im, b.re, a.re * b.im)};
}

}  // namespace kilnfft::device
