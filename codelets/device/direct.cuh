// The load and store steps that move a butterfly's legs between global memory and registers.
#pragma once

#include "codelets/device/elements.cuh"

namespace kilnfft::device {

// A butterfly's legs in global memory, `step` elements apart, of which the first `held` exist.
template <class Byte>
struct Legs {
  Byte* first;
  std::int32_t step;
  int held;

  [[nodiscard]] KILNFFT_INLINE bool holds(int leg) const { return leg < held; }
  [[nodiscard]] KILNFFT_INLINE Byte* address(int leg, int unit_bytes) const {
    return first + std::int64_t{step} * (leg * unit_bytes);
  }
};

// Only odd lengths are cropped, and there every butterfly's middle leg is the one in doubt.
template <int Radix, class Real, Traits traits>
KILNFFT_INLINE int held_legs(const Tile<Real, traits>& tile, Format format, Place place,
                             std::uint32_t spacing) {
  if (Radix % 2 == 0 || format.form != Form::cropped) return Radix;
  const Place middle{place.lane, place.index + Radix / 2 * spacing};
  return Radix / 2 + (tile.index_of(middle) < tile.pass.bins ? 1 : 0);
}

// The legs are elements place.index + leg * spacing of their lane.
template <class Real, Traits traits>
KILNFFT_INLINE Legs<const std::byte> input_legs(const Tile<Real, traits>& tile, Place place,
                                                std::uint32_t spacing, int held) {
  const std::int32_t step = traits.unit_stride ? spacing : tile.pass.input_leg;
  return {tile.input_at(place), step, held};
}

template <class Real, Traits traits>
KILNFFT_INLINE Legs<std::byte> output_legs(const Tile<Real, traits>& tile, Place place,
                                           std::uint32_t spacing, int held) {
  const std::int32_t step = traits.unit_stride ? spacing : tile.pass.output_leg;
  return {tile.output_at(place), step, held};
}

template <class Real, Traits traits, int Radix>
KILNFFT_INLINE void load_legs(const Tile<Real, traits>& tile, Place place, std::uint32_t spacing,
                              Complex<Real> (&v)[Radix]) {
  const Format format = tile.input_format();
  const int held = held_legs<Radix>(tile, format, place, spacing);
  load_elements(tile, format, input_legs(tile, place, spacing, held), v);
  if constexpr (Radix % 2 != 0) halve_if_bin_zero(tile, tile.index_of(place), v[0]);
}

template <class Real, Traits traits, int Radix>
KILNFFT_INLINE void store_legs(const Tile<Real, traits>& tile, Place place, std::uint32_t spacing,
                               Complex<Real> (&v)[Radix]) {
  const Format format = tile.output_format();
  const int held = held_legs<Radix>(tile, format, place, spacing);
  finish_output(tile.pass, v);
  store_elements(tile, format, output_legs(tile, place, spacing, held), v);
}

// A butterfly's legs in Bluestein's signal. That fills at most half of the padded length, so only
// the first half of the legs can be inside it.
template <class Real, class Byte>
class SignalLegs {
 public:
  template <Traits traits>
  KILNFFT_INLINE SignalLegs(const Tile<Real, traits>& tile, Format format, Place place,
                            std::uint32_t spacing, Legs<Byte> legs)
      : legs_(legs), step_(spacing * static_cast<std::int32_t>(tile.element().column)) {
    const auto first = static_cast<std::int32_t>(tile.index_of(place));
    const auto length = format.form == Form::cropped ? tile.pass.bins : tile.pass.signal_length;
    chirp_ = static_cast<const Complex<Real>*>(tile.pass.chirp) + first;
    samples_left_ = static_cast<std::int32_t>(length) - first;
  }

  [[nodiscard]] KILNFFT_INLINE bool holds(int leg) const { return leg * step_ < samples_left_; }
  [[nodiscard]] KILNFFT_INLINE Byte* address(int leg, int unit_bytes) const {
    return legs_.address(leg, unit_bytes);
  }
  [[nodiscard]] KILNFFT_INLINE Complex<Real> chirp(int leg) const {
    return load(chirp_ + std::int64_t{step_} * leg);
  }

 private:
  Legs<Byte> legs_;
  std::int32_t step_;
  std::int32_t samples_left_;
  const Complex<Real>* chirp_;
};

// Fills the first half of v, for dft_of_half.
template <class Real, Traits traits, int Radix>
KILNFFT_INLINE void load_chirped_legs(const Tile<Real, traits>& tile, Place place,
                                      std::uint32_t spacing, Complex<Real> (&v)[Radix]) {
  const Format format = tile.input_format();
  const SignalLegs signal(tile, format, place, spacing, input_legs(tile, place, spacing, Radix));
  Complex<Real> samples[Radix / 2];
  fetch_elements(tile, format, signal, samples);
  KILNFFT_UNROLL
  for (int leg = 0; leg < Radix / 2; ++leg) v[leg] = signal.chirp(leg);
  prepare_input(tile.pass, samples);
  halve_if_bin_zero(tile, tile.index_of(place), samples[0]);
  KILNFFT_UNROLL
  for (int leg = 0; leg < Radix / 2; ++leg) v[leg] = samples[leg] * v[leg];
}

template <class Real, Traits traits, int Radix>
KILNFFT_INLINE void store_chirped_legs(const Tile<Real, traits>& tile, Place place,
                                       std::uint32_t spacing, const Complex<Real> (&v)[Radix]) {
  const Format format = tile.output_format();
  const SignalLegs signal(tile, format, place, spacing, output_legs(tile, place, spacing, Radix));
  Complex<Real> bins[Radix / 2];
  KILNFFT_UNROLL
  for (int leg = 0; leg < Radix / 2; ++leg) {
    bins[leg] = scaled(tile.pass, v[leg] * conjugate(signal.chirp(leg)));
  }
  make_real_if_bin_zero(tile, tile.index_of(place), bins[0]);
  store_elements(tile, format, signal, bins);
}

}  // namespace kilnfft::device
