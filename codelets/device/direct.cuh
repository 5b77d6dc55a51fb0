// The path that moves a butterfly's legs between global memory and registers.
#pragma once

#include "codelets/device/ends.cuh"

namespace kilnfft::device {

// A butterfly's legs in global memory, `step` elements apart, of which the first `held` exist.
template <class Byte, int Leading = 0>
struct Legs {
  static constexpr SlotTraits known{.leading = Leading};

  Byte* first;
  std::int32_t step;
  int held;
  std::int64_t first_index;
  std::int64_t index_step;

  [[nodiscard]] KILNFFT_INLINE bool holds(int leg) const { return leg < held; }
  [[nodiscard]] KILNFFT_INLINE Byte* address(int leg, int unit_bytes) const {
    return first + std::int64_t{step} * (leg * unit_bytes);
  }
  [[nodiscard]] KILNFFT_INLINE std::int64_t index(int leg) const {
    return first_index + leg * index_step;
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
template <int Leading = 0, class Real, Traits traits>
KILNFFT_INLINE Legs<const std::byte, Leading> input_legs(const Tile<Real, traits>& tile,
                                                         Place place, std::uint32_t spacing,
                                                         int held) {
  const std::int32_t step = traits.unit_stride ? spacing : tile.pass.input_leg;
  return {tile.input_at(place), step, held, tile.index_of(place), spacing * tile.element().column};
}

template <class Real, Traits traits>
KILNFFT_INLINE Legs<std::byte> output_legs(const Tile<Real, traits>& tile, Place place,
                                           std::uint32_t spacing, int held) {
  const std::int32_t step = traits.unit_stride ? spacing : tile.pass.output_leg;
  return {tile.output_at(place), step, held, tile.index_of(place), spacing * tile.element().column};
}

template <class Real, Traits traits, int Radix>
KILNFFT_INLINE void load_legs(const Tile<Real, traits>& tile, Place place, std::uint32_t spacing,
                              Complex<Real> (&v)[Radix]) {
  load(tile,
       input_legs<Radix % 2>(tile, place, spacing,
                             held_legs<Radix>(tile, tile.input_format(), place, spacing)),
       v);
}

template <class Real, Traits traits, int Radix>
KILNFFT_INLINE void store_legs(const Tile<Real, traits>& tile, Place place, std::uint32_t spacing,
                               Complex<Real> (&v)[Radix]) {
  store(tile,
        output_legs(tile, place, spacing,
                    held_legs<Radix>(tile, tile.output_format(), place, spacing)),
        v);
}

}  // namespace kilnfft::device
