// The path for short rows with no gaps between them. Their tile is one run of memory, which threads
// copy in order; each thread then transforms a whole row by one codelet.
#pragma once

#include "codelets/device/ends.cuh"

namespace kilnfft::device {

// This thread's share of a tile whose rows have `Length` elements.
template <int Length, class Real, Traits traits>
struct PackedShare {
  static constexpr SlotTraits known{.scaling = Scaling::always};

  const Tile<Real, traits>& tile;

  [[nodiscard]] KILNFFT_INLINE std::uint32_t item(int slot) const {
    assume(tile.shape.threads == tile.shape.lanes && thread_index() < tile.shape.threads);
    return slot * tile.shape.threads + thread_index();
  }
  [[nodiscard]] KILNFFT_INLINE bool holds(int slot) const {
    return item(slot) < tile.lanes * Length;
  }
  [[nodiscard]] KILNFFT_INLINE Strides offset(int slot) const {
    return tile.offset_of({0, item(slot)});
  }
  [[nodiscard]] KILNFFT_INLINE std::int64_t index(int slot) const { return item(slot) % Length; }
  // A complex number, or a real sample.
  template <class Element>
  [[nodiscard]] KILNFFT_INLINE Element& shared(int slot) const {
    const std::uint32_t pitch = tile.shape.lane_pitch * (std::is_same_v<Element, Real> ? 2 : 1);
    return shared_memory<Element>()[item(slot) + item(slot) / Length * (pitch - Length)];
  }
};

template <int Length, class Real, Traits traits>
KILNFFT_DEVICE void copy_packed_in(const Tile<Real, traits>& tile) {
  const PackedShare<Length, Real, traits> share{tile};
  Complex<Real> v[Length];
  await_input(tile);
  load(tile, share, v);
  KILNFFT_UNROLL
  for (int slot = 0; slot < Length; ++slot) {
    if constexpr (traits.input == Access::real) {
      share.template shared<Real>(slot) = v[slot].re;
    } else {
      share.template shared<Complex<Real>>(slot) = v[slot];
    }
  }
}

template <int Length, class Real, Traits traits>
KILNFFT_DEVICE void copy_packed_out(const Tile<Real, traits>& tile) {
  const PackedShare<Length, Real, traits> share{tile};
  Complex<Real> v[Length];
  KILNFFT_UNROLL
  for (int slot = 0; slot < Length; ++slot) {
    if constexpr (traits.output == Access::real) {
      v[slot] = {share.template shared<Real>(slot), 0};
    } else {
      v[slot] = share.template shared<Complex<Real>>(slot);
    }
  }
  store(tile, share, v);
}

}  // namespace kilnfft::device
