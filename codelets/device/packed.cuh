// The load and store steps for short rows with no gaps between them. Their tile is one run of
// memory, which threads copy in order; each thread then transforms a whole row by one codelet.
#pragma once

#include "codelets/device/direct.cuh"

namespace kilnfft::device {

// Calls visit(slot, item, element in shared memory) for this thread's share of the tile.
template <int Length, class Real, class Visit>
KILNFFT_INLINE void visit_packed(const Tile<Real>& tile, Visit visit) {
  assume(tile.shape.threads == tile.shape.lanes && thread_index() < tile.shape.threads);
  KILNFFT_UNROLL
  for (int slot = 0; slot < Length; ++slot) {
    const std::uint32_t item = slot * tile.shape.threads + thread_index();
    const std::uint32_t padding = item / Length * (tile.shape.lane_pitch - Length);
    if (item < tile.lanes * Length) visit(slot, item, tile.shared_lane(0)[item + padding]);
  }
}

template <int Length, class Real>
KILNFFT_DEVICE void copy_packed_in(const Tile<Real>& tile) {
  Complex<Real> v[Length] = {};
  visit_packed<Length>(tile, [&](int slot, std::uint32_t item, Complex<Real>& /*shared*/) {
    v[slot] = load(tile.input_at({0, 0}) + item);
  });
  prepare_input(tile.pass, v);
  visit_packed<Length>(
      tile, [&](int slot, std::uint32_t /*item*/, Complex<Real>& shared) { shared = v[slot]; });
}

template <int Length, class Real>
KILNFFT_DEVICE void copy_packed_out(const Tile<Real>& tile) {
  visit_packed<Length>(tile, [&](int /*slot*/, std::uint32_t item, Complex<Real>& shared) {
    store(tile.output_at({0, 0}) + item, scaled(tile.pass, shared));
  });
}

}  // namespace kilnfft::device
