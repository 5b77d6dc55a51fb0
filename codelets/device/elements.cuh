// Moves a few elements between global memory and registers, in any format. Every load and store
// step ends here. `where` tells which of the elements exist, and their addresses:
//
//     bool holds(int slot)      std::byte* address(int slot, int unit_bytes)
//
// The choice of format is made once for all of them, and not at all if the tile's traits settle it.
//
// An inverse transform is a forward one between two conjugations. The second is the sign of
// the imaginary scale, which also undoes the conjugation in the middle of a convolution.
#pragma once

#include <type_traits>

#include "codelets/device/tile.cuh"

namespace kilnfft::device {

template <class Real>
inline constexpr bool is_f32 = std::is_same_v<Real, float>;

// `where`, for a set of slots that knows its offsets in the tile.
template <class Slots, class Byte>
struct Located {
  const Slots& slots;
  Byte* origin;

  [[nodiscard]] KILNFFT_INLINE bool holds(int slot) const { return slots.holds(slot); }
  [[nodiscard]] KILNFFT_INLINE Byte* address(int slot, int /*unit_bytes*/) const {
    return origin + (std::is_const_v<Byte> ? slots.offset(slot).input : slots.offset(slot).output);
  }
};

template <class Real, Traits traits, class Slots>
KILNFFT_INLINE Located<Slots, const std::byte> at_input(const Tile<Real, traits>& tile,
                                                        const Slots& slots) {
  return {slots, tile.input};
}

template <class Real, Traits traits, class Slots>
KILNFFT_INLINE Located<Slots, std::byte> at_output(const Tile<Real, traits>& tile,
                                                   const Slots& slots) {
  return {slots, tile.output};
}

// The parts of each element, one access each.
template <class Scalar, int Count, class Real, Traits traits, class Where>
KILNFFT_INLINE void fetch_scalars(const Tile<Real, traits>& tile, Format format, const Where& where,
                                  Complex<Scalar> (&v)[Count]) {
  const bool passing = traits.input_is_passing;
  KILNFFT_UNROLL
  for (int slot = 0; slot < Count; ++slot) {
    v[slot] = {};
    const std::byte* const address = where.address(slot, sizeof(Scalar));
    if (where.holds(slot)) load_scalar(address, v[slot].re, passing);
    if (where.holds(slot) && format.form == Form::apart) {
      load_scalar(address + tile.pass.imaginary_offset, v[slot].im, passing);
    }
  }
}

template <class Scalar, int Count, class Real, Traits traits, class Where>
KILNFFT_INLINE void store_scalars(const Tile<Real, traits>& tile, Format format, const Where& where,
                                  const Complex<Scalar> (&v)[Count]) {
  const bool passing = traits.output_is_passing;
  KILNFFT_UNROLL
  for (int slot = 0; slot < Count; ++slot) {
    std::byte* const address = where.address(slot, sizeof(Scalar));
    if (where.holds(slot)) store_scalar(address, v[slot].re, passing);
    if (where.holds(slot) && format.form == Form::apart) {
      store_scalar(address + tile.pass.imaginary_offset, v[slot].im, passing);
    }
  }
}

template <bool IsBf16, int Count>
KILNFFT_INLINE void widen(const std::uint32_t (&words)[Count], Complex<float> (&v)[Count]) {
  KILNFFT_UNROLL
  for (int slot = 0; slot < Count; ++slot) widen_pair<IsBf16>(words[slot], v[slot].re, v[slot].im);
}

template <bool IsBf16, int Count>
KILNFFT_INLINE void narrow(const Complex<float> (&v)[Count], std::uint32_t (&words)[Count]) {
  KILNFFT_UNROLL
  for (int slot = 0; slot < Count; ++slot)
    words[slot] = narrow_pair<IsBf16>(v[slot].re, v[slot].im);
}

template <int Count, Traits traits, class Where>
KILNFFT_INLINE void fetch_narrow(const Tile<float, traits>& tile, Format format, const Where& where,
                                 Complex<float> (&v)[Count]) {
  std::uint32_t words[Count] = {};
  if (format.moves_scalars()) {
    Complex<std::uint16_t> parts[Count];
    fetch_scalars(tile, format, where, parts);
    KILNFFT_UNROLL
    for (int slot = 0; slot < Count; ++slot) {
      words[slot] = parts[slot].re | std::uint32_t{parts[slot].im} << 16;
    }
  } else {
    KILNFFT_UNROLL
    for (int slot = 0; slot < Count; ++slot) {
      if (!where.holds(slot)) continue;
      load_scalar(where.address(slot, sizeof words[0]), words[slot], traits.input_is_passing);
    }
  }
  if (tile.pass.is_bf16) {
    widen<true>(words, v);
  } else {
    widen<false>(words, v);
  }
}

template <int Count, Traits traits, class Where>
KILNFFT_INLINE void store_narrow(const Tile<float, traits>& tile, Format format, const Where& where,
                                 const Complex<float> (&v)[Count]) {
  std::uint32_t words[Count];
  if (tile.pass.is_bf16) {
    narrow<true>(v, words);
  } else {
    narrow<false>(v, words);
  }
  if (format.moves_scalars()) {
    Complex<std::uint16_t> parts[Count];
    KILNFFT_UNROLL
    for (int slot = 0; slot < Count; ++slot) {
      parts[slot] = {static_cast<std::uint16_t>(words[slot]),
                     static_cast<std::uint16_t>(words[slot] >> 16)};
    }
    store_scalars(tile, format, where, parts);
    return;
  }
  KILNFFT_UNROLL
  for (int slot = 0; slot < Count; ++slot) {
    if (!where.holds(slot)) continue;
    store_scalar(where.address(slot, sizeof words[0]), words[slot], traits.output_is_passing);
  }
}

// An element that does not exist is zero.
template <class Real, Traits traits, int Count, class Where>
KILNFFT_INLINE void fetch_elements(const Tile<Real, traits>& tile, Format format,
                                   const Where& where, Complex<Real> (&v)[Count]) {
  if constexpr (is_f32<Real> && traits.input != Access::plain) {
    if (format.is_narrow) return fetch_narrow(tile, format, where, v);
  }
  if constexpr (traits.input == Access::any) {
    if (format.moves_scalars()) return fetch_scalars(tile, format, where, v);
  }
  KILNFFT_UNROLL
  for (int slot = 0; slot < Count; ++slot) {
    v[slot] = {};
    if (!where.holds(slot)) continue;
    load_pair(where.address(slot, sizeof v[0]), v[slot].re, v[slot].im, traits.input_is_passing);
  }
}

template <class Real, Traits traits, int Count, class Where>
KILNFFT_INLINE void store_elements(const Tile<Real, traits>& tile, Format format,
                                   const Where& where, const Complex<Real> (&v)[Count]) {
  if constexpr (is_f32<Real> && traits.output != Access::plain) {
    if (format.is_narrow) return store_narrow(tile, format, where, v);
  }
  if constexpr (traits.output == Access::any) {
    if (format.moves_scalars()) return store_scalars(tile, format, where, v);
  }
  KILNFFT_UNROLL
  for (int slot = 0; slot < Count; ++slot) {
    if (!where.holds(slot)) continue;
    store_pair(where.address(slot, sizeof v[0]), v[slot].re, v[slot].im, traits.output_is_passing);
  }
}

template <class Real>
KILNFFT_INLINE Real from_leading_word(std::uint32_t word) {
  if constexpr (is_f32<Real>) {
    return __builtin_bit_cast(float, word);
  } else {
    return __builtin_bit_cast(double, std::uint64_t{word} << 32);
  }
}

template <class Real, int Count>
KILNFFT_INLINE void prepare_input(const PassArguments& pass, Complex<Real> (&v)[Count]) {
  if (!pass.adjust_input) return;
  const Complex<Real> gain{from_leading_word<Real>(pass.input_gain[0]),
                           from_leading_word<Real>(pass.input_gain[1])};
  KILNFFT_UNROLL
  for (Complex<Real>& z : v) z = {z.re * gain.re, z.im * gain.im};
}

template <class Real, Traits traits, int Count, class Where>
KILNFFT_INLINE void load_elements(const Tile<Real, traits>& tile, Format format, const Where& where,
                                  Complex<Real> (&v)[Count]) {
  fetch_elements(tile, format, where, v);
  prepare_input(tile.pass, v);
}

// A real signal of odd length is twice the real part of the inverse transform of its stored bins,
// if bin 0, which has no conjugate to stand for, counts half. In a box it is not real yet, as the
// other axes are still to come.
template <class Real, Traits traits>
KILNFFT_INLINE void halve_if_bin_zero(const Tile<Real, traits>& tile, std::int64_t bin,
                                      Complex<Real>& z) {
  if (tile.input_format().form == Form::cropped && bin == 0)
    z = {z.re / 2, tile.is_box() ? z.im / 2 : 0};
}

// A convolution leaves rounding errors in the imaginary part of a real signal's bin 0.
template <class Real, Traits traits>
KILNFFT_INLINE void make_real_if_bin_zero(const Tile<Real, traits>& tile, std::int64_t bin,
                                          Complex<Real>& z) {
  if (tile.output_format().form == Form::cropped && bin == 0) z.im = 0;
}

template <class Real>
KILNFFT_INLINE Complex<Real> scale_of(const PassArguments& pass) {
  if constexpr (is_f32<Real>) {
    return {pass.scale.f32[0], pass.scale.f32[1]};
  } else {
    return {pass.scale.f64[0], pass.scale.f64[1]};
  }
}

template <class Real>
KILNFFT_INLINE Complex<Real> scaled(const PassArguments& pass, Complex<Real> z) {
  const Complex<Real> scale = scale_of<Real>(pass);
  return {z.re * scale.re, z.im * scale.im};
}

template <class Real, int Count>
KILNFFT_INLINE void finish_output(const PassArguments& pass, Complex<Real> (&v)[Count]) {
  if (!pass.scale_output) return;
  KILNFFT_UNROLL
  for (Complex<Real>& z : v) z = scaled(pass, z);
}

}  // namespace kilnfft::device
