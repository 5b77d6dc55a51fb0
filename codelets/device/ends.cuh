// All that happens where data meets an array in global memory: load() and store(), at the end of
// this file. The host's half is lib/passes/ends.cpp.
//
// A path only supplies a thread's *slots*, which say of each of its few elements:
//
//     bool holds(int slot)        whether it exists
//     Strides offset(int slot)    where it is in the tile; or address(int slot, int unit_bytes)
//     int64 index(int slot)       its place along the axis, counting a pair of samples as one
//
// Or else located() returns something with the first two. It is called just before the accesses, so
// that addresses hold no registers until then.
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

enum class Scaling : std::uint8_t { if_asked, always, done };

// What is known of a kind of slots, as its constant `known`.
struct SlotTraits {
  bool are_staged = false;  // they are copied to or from shared(slot)
  bool have_chirp = false;  // as chirp(slot)
  int leading = 0;          // how many of the first may hold a bin 0 that needs care
  Scaling scaling = Scaling::if_asked;
  bool are_paired_bins = false;  // so whole complex numbers; saying so spares the other loops
};

template <class Real, Traits traits, class Slots>
KILNFFT_INLINE const std::byte* source_of(const Tile<Real, traits>& tile, const Slots& slots,
                                          int slot, int unit_bytes) {
  if constexpr (requires { &Slots::address; }) {
    return slots.address(slot, unit_bytes);
  } else {
    return tile.input + slots.offset(slot).input;
  }
}

template <class Real, Traits traits, class Slots>
KILNFFT_INLINE std::byte* target_of(const Tile<Real, traits>& tile, const Slots& slots, int slot,
                                    int unit_bytes) {
  if constexpr (requires { &Slots::address; }) {
    return slots.address(slot, unit_bytes);
  } else {
    return tile.output + slots.offset(slot).output;
  }
}

// The parts of each element, one access each.
template <class Scalar, int Count, class Real, Traits traits, class Slots>
KILNFFT_INLINE void fetch_scalars(const Tile<Real, traits>& tile, Format format, const Slots& slots,
                                  Complex<Scalar> (&v)[Count]) {
  const bool passing = traits.input_is_passing;
  KILNFFT_UNROLL
  for (int slot = 0; slot < Count; ++slot) {
    v[slot] = {};
    const std::byte* const address = source_of(tile, slots, slot, sizeof(Scalar));
    if (slots.holds(slot)) load_scalar(address, v[slot].re, passing);
    if (slots.holds(slot) && format.form == Form::apart) {
      load_scalar(address + tile.pass.imaginary_offset, v[slot].im, passing);
    }
  }
}

template <class Scalar, int Count, class Real, Traits traits, class Slots>
KILNFFT_INLINE void store_scalars(const Tile<Real, traits>& tile, Format format, const Slots& slots,
                                  const Complex<Scalar> (&v)[Count]) {
  const bool passing = traits.output_is_passing;
  KILNFFT_UNROLL
  for (int slot = 0; slot < Count; ++slot) {
    std::byte* const address = target_of(tile, slots, slot, sizeof(Scalar));
    if (slots.holds(slot)) store_scalar(address, v[slot].re, passing);
    if (slots.holds(slot) && format.form == Form::apart) {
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

template <int Count, Traits traits, class Slots>
KILNFFT_INLINE void fetch_narrow(const Tile<float, traits>& tile, Format format, const Slots& slots,
                                 Complex<float> (&v)[Count]) {
  std::uint32_t words[Count] = {};
  if (format.moves_scalars()) {
    Complex<std::uint16_t> parts[Count];
    fetch_scalars(tile, format, slots, parts);
    KILNFFT_UNROLL
    for (int slot = 0; slot < Count; ++slot) {
      words[slot] = parts[slot].re | std::uint32_t{parts[slot].im} << 16;
    }
  } else {
    KILNFFT_UNROLL
    for (int slot = 0; slot < Count; ++slot) {
      if (!slots.holds(slot)) continue;
      load_scalar(source_of(tile, slots, slot, sizeof words[0]), words[slot],
                  traits.input_is_passing);
    }
  }
  if (tile.pass.is_bf16) {
    widen<true>(words, v);
  } else {
    widen<false>(words, v);
  }
}

template <int Count, Traits traits, class Slots>
KILNFFT_INLINE void store_narrow(const Tile<float, traits>& tile, Format format, const Slots& slots,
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
    store_scalars(tile, format, slots, parts);
    return;
  }
  KILNFFT_UNROLL
  for (int slot = 0; slot < Count; ++slot) {
    if (!slots.holds(slot)) continue;
    store_scalar(target_of(tile, slots, slot, sizeof words[0]), words[slot],
                 traits.output_is_passing);
  }
}

// An element that does not exist is zero.
template <class Real, Traits traits, int Count, class Slots>
KILNFFT_INLINE void fetch_elements(const Tile<Real, traits>& tile, Format format,
                                   const Slots& slots, Complex<Real> (&v)[Count]) {
  if constexpr (is_f32<Real> && traits.input != Access::plain) {
    if (format.is_narrow) return fetch_narrow(tile, format, slots, v);
  }
  if constexpr (traits.input == Access::any || traits.input == Access::real) {
    if (format.moves_scalars()) return fetch_scalars(tile, format, slots, v);
  }
  KILNFFT_UNROLL
  for (int slot = 0; slot < Count; ++slot) {
    v[slot] = {};
    if (!slots.holds(slot)) continue;
    load_pair(source_of(tile, slots, slot, sizeof v[0]), v[slot].re, v[slot].im,
              traits.input_is_passing);
  }
}

template <class Real, Traits traits, int Count, class Slots>
KILNFFT_INLINE void store_elements(const Tile<Real, traits>& tile, Format format,
                                   const Slots& slots, const Complex<Real> (&v)[Count]) {
  if constexpr (is_f32<Real> && traits.output != Access::plain) {
    if (format.is_narrow) return store_narrow(tile, format, slots, v);
  }
  if constexpr (traits.output == Access::any || traits.output == Access::real) {
    if (format.moves_scalars()) return store_scalars(tile, format, slots, v);
  }
  KILNFFT_UNROLL
  for (int slot = 0; slot < Count; ++slot) {
    if (!slots.holds(slot)) continue;
    store_pair(target_of(tile, slots, slot, sizeof v[0]), v[slot].re, v[slot].im,
               traits.output_is_passing);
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

// Slots may have a quicker way to tell than by their index.
template <class Slots>
KILNFFT_INLINE bool is_at_zero(const Slots& slots, int slot) {
  if constexpr (requires { &Slots::is_at_zero; }) {
    return slots.is_at_zero(slot);
  } else {
    return slots.index(slot) == 0;
  }
}

// A real signal of odd length is twice the real part of the inverse transform of its stored bins,
// if bin 0, which has no conjugate to stand for, counts half. In a grid it is not real yet, as the
// other axes are still to come.
template <class Real, Traits traits>
KILNFFT_INLINE void halve_if_bin_zero(const Tile<Real, traits>& tile, bool is_zero,
                                      Complex<Real>& z) {
  if (tile.input_format().form == Form::cropped && is_zero)
    z = {z.re / 2, tile.is_grid() ? z.im / 2 : 0};
}

// A convolution leaves rounding errors in the imaginary part of a real signal's bin 0.
template <class Real, Traits traits>
KILNFFT_INLINE void make_real_if_bin_zero(const Tile<Real, traits>& tile, bool is_zero,
                                          Complex<Real>& z) {
  if (tile.output_format().form == Form::cropped && is_zero) z.im = 0;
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
KILNFFT_INLINE Complex<Real> scaled(Complex<Real> z, Complex<Real> factors) {
  return {z.re * factors.re, z.im * factors.im};
}

template <class Real, int Count>
KILNFFT_INLINE void scale_parts(Complex<Real> (&v)[Count], Complex<Real> factors) {
  KILNFFT_UNROLL
  for (Complex<Real>& z : v) z = scaled(z, factors);
}

template <class Slots>
KILNFFT_INLINE decltype(auto) located(const Slots& slots) {
  if constexpr (requires { &Slots::located; }) {
    return slots.located();
  } else {
    return slots;
  }
}

template <class Slots>
KILNFFT_INLINE Format format_in(Format format) {
  if constexpr (requires { &Slots::format_in; }) format = Slots::format_in(format);
  if (Slots::known.are_paired_bins) format.form = Form::complex;
  return format;
}

template <class Real, Traits traits, class Slots, int Count>
KILNFFT_INLINE void load(const Tile<Real, traits>& tile, const Slots& slots,
                         Complex<Real> (&v)[Count]) {
  constexpr SlotTraits known = Slots::known;
  const PassArguments& pass = tile.pass;
  fetch_elements(tile, format_in<Slots>(tile.input_format()), located(slots), v);
  // Here v is what the array holds, on every path: the place for a load step.
  [[maybe_unused]] Complex<Real> chirps[Count];  // NOLINT(misc-const-correctness): if unused
  if constexpr (known.have_chirp) {
    KILNFFT_UNROLL
    for (int slot = 0; slot < Count; ++slot) chirps[slot] = slots.chirp(slot);
  }
  if (pass.adjust_input)
    scale_parts(v, {from_leading_word<Real>(pass.input_gain[0]),
                    from_leading_word<Real>(pass.input_gain[1])});
  KILNFFT_UNROLL
  for (int slot = 0; slot < Count; ++slot) {
    if (slot < known.leading) halve_if_bin_zero(tile, is_at_zero(slots, slot), v[slot]);
    if constexpr (known.have_chirp) v[slot] = v[slot] * chirps[slot];
    if constexpr (known.are_staged) {
      Complex<Real>& place = slots.shared(slot);  // outside the test, which then needs no branch
      if (slots.is_in_tile(slot)) place = v[slot];
    }
  }
}

template <class Real, Traits traits, class Slots, int Count>
KILNFFT_INLINE void store(const Tile<Real, traits>& tile, const Slots& slots,
                          Complex<Real> (&v)[Count]) {
  constexpr SlotTraits known = Slots::known;
  KILNFFT_UNROLL
  for (int slot = 0; slot < Count; ++slot) {
    Complex<Real>& z = v[slot];
    if constexpr (known.are_staged) z = slots.shared(slot);
    if constexpr (known.have_chirp) z = z * conjugate(slots.chirp(slot));
    if constexpr (known.scaling == Scaling::always) z = scaled(z, scale_of<Real>(tile.pass));
    if (slot < known.leading) make_real_if_bin_zero(tile, is_at_zero(slots, slot), z);
  }
  if (known.scaling == Scaling::if_asked && tile.pass.scale_output)
    scale_parts(v, scale_of<Real>(tile.pass));
  // Here v is what the array will hold, on every path: the place for a store step.
  store_elements(tile, format_in<Slots>(tile.output_format()), located(slots), v);
}

}  // namespace kilnfft::device
