// The load and store steps that move a butterfly's legs between global memory and registers.
//
// An inverse transform is a forward one between two conjugations. The second is the sign of
// `imaginary_scale`, which also undoes the conjugation in the middle of a convolution.
#pragma once

#include "codelets/device/tile.cuh"

namespace kilnfft::device {

template <class Real>
KILNFFT_INLINE Real value_of(const Factor& factor) {
  if constexpr (sizeof(Real) == sizeof(float)) {
    return factor.f32;
  } else {
    return factor.f64;
  }
}

template <class Real, int Count>
KILNFFT_INLINE void prepare_input(const PassArguments& pass, Complex<Real> (&v)[Count]) {
  if (!pass.conjugate_input) return;
  KILNFFT_UNROLL
  for (Complex<Real>& z : v) z = conjugate(z);
}

template <class Real>
KILNFFT_INLINE Complex<Real> scaled(const PassArguments& pass, Complex<Real> z) {
  return {z.re * value_of<Real>(pass.real_scale), z.im * value_of<Real>(pass.imaginary_scale)};
}

template <class Real, int Count>
KILNFFT_INLINE void finish_output(const PassArguments& pass, Complex<Real> (&v)[Count]) {
  if (!pass.scale_output) return;
  KILNFFT_UNROLL
  for (Complex<Real>& z : v) z = scaled(pass, z);
}

// A butterfly's legs are elements place.index + leg * spacing of their lane.
template <class Real>
KILNFFT_INLINE const Complex<Real>* input_leg(const Tile<Real>& tile, Place place,
                                              std::uint32_t spacing, int leg) {
  const std::int32_t step = tile.traits.unit_stride ? spacing : tile.pass.input_leg;
  return tile.input_at(place) + std::int64_t{step} * leg;
}

template <class Real>
KILNFFT_INLINE Complex<Real>* output_leg(const Tile<Real>& tile, Place place, std::uint32_t spacing,
                                         int leg) {
  const std::int32_t step = tile.traits.unit_stride ? spacing : tile.pass.output_leg;
  return tile.output_at(place) + std::int64_t{step} * leg;
}

template <class Real, int Radix>
KILNFFT_INLINE void load_legs(const Tile<Real>& tile, Place place, std::uint32_t spacing,
                              Complex<Real> (&v)[Radix]) {
  KILNFFT_UNROLL
  for (int leg = 0; leg < Radix; ++leg) {
    v[leg] = load(input_leg(tile, place, spacing, leg), tile.traits.input_is_passing);
  }
  prepare_input(tile.pass, v);
}

template <class Real, int Radix>
KILNFFT_INLINE void store_legs(const Tile<Real>& tile, Place place, std::uint32_t spacing,
                               Complex<Real> (&v)[Radix]) {
  finish_output(tile.pass, v);
  KILNFFT_UNROLL
  for (int leg = 0; leg < Radix; ++leg) {
    store(output_leg(tile, place, spacing, leg), v[leg], tile.traits.output_is_passing);
  }
}

// Where a butterfly's legs lie in Bluestein's signal. That fills at most half of the padded
// length, so only the first half of the legs can be inside it.
template <class Real>
class SignalLegs {
 public:
  KILNFFT_INLINE SignalLegs(const Tile<Real>& tile, Place place, std::uint32_t spacing)
      : step_(spacing * static_cast<std::int32_t>(tile.element().column)) {
    const auto first = static_cast<std::int32_t>(
        tile.traits.unit_stride ? place.index
                                : place.index * tile.element().column + tile.column_of(place.lane));
    chirp_ = static_cast<const Complex<Real>*>(tile.pass.chirp) + first;
    samples_left_ = static_cast<std::int32_t>(tile.pass.signal_length) - first;
  }

  [[nodiscard]] KILNFFT_INLINE bool holds(int leg) const { return leg * step_ < samples_left_; }
  [[nodiscard]] KILNFFT_INLINE Complex<Real> chirp(int leg) const {
    return load(chirp_ + std::int64_t{step_} * leg);
  }

 private:
  std::int32_t step_;
  std::int32_t samples_left_;
  const Complex<Real>* chirp_;
};

// Fills the first half of v, for dft_of_half.
template <class Real, int Radix>
KILNFFT_INLINE void load_chirped_legs(const Tile<Real>& tile, Place place, std::uint32_t spacing,
                                      Complex<Real> (&v)[Radix]) {
  const SignalLegs<Real> signal(tile, place, spacing);
  Complex<Real> samples[Radix / 2] = {};
  KILNFFT_UNROLL
  for (int leg = 0; leg < Radix / 2; ++leg) {
    if (signal.holds(leg)) samples[leg] = load(input_leg(tile, place, spacing, leg));
    v[leg] = signal.chirp(leg);
  }
  prepare_input(tile.pass, samples);
  KILNFFT_UNROLL
  for (int leg = 0; leg < Radix / 2; ++leg) v[leg] = samples[leg] * v[leg];
}

template <class Real, int Radix>
KILNFFT_INLINE void store_chirped_legs(const Tile<Real>& tile, Place place, std::uint32_t spacing,
                                       const Complex<Real> (&v)[Radix]) {
  const SignalLegs<Real> signal(tile, place, spacing);
  Complex<Real> bins[Radix / 2];
  KILNFFT_UNROLL
  for (int leg = 0; leg < Radix / 2; ++leg) {
    bins[leg] = scaled(tile.pass, v[leg] * conjugate(signal.chirp(leg)));
  }
  KILNFFT_UNROLL
  for (int leg = 0; leg < Radix / 2; ++leg) {
    if (signal.holds(leg)) store(output_leg(tile, place, spacing, leg), bins[leg]);
  }
}

}  // namespace kilnfft::device
