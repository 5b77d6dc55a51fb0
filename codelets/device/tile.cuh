// Where a block's tile lies in global memory.
#pragma once

#include "codelets/device/arguments.hpp"
#include "codelets/device/complex.cuh"

namespace kilnfft::device {

// What a kernel knows, when it is compiled, about every pass that it is given.
struct Traits {
  bool unit_stride = false;  // a transform's elements are neighbours
  bool may_be_in_columns = false;
  bool input_is_passing = false;  // through L2, which has better things to keep
  bool output_is_passing = false;
};

template <class Real>
struct Tile {
  const PassArguments& pass;
  TileShape shape;
  Traits traits;
  const std::byte* input;
  std::byte* output;
  std::int64_t column;
  std::uint32_t index;
  std::uint32_t lanes;

  [[nodiscard]] KILNFFT_INLINE bool in_columns() const {
    return traits.may_be_in_columns && pass.column_twiddles != nullptr;
  }
  [[nodiscard]] KILNFFT_INLINE Strides element() const {
    constexpr std::int64_t bytes = sizeof(Complex<Real>);
    return traits.unit_stride ? Strides{bytes, bytes, 1} : pass.element;
  }
  [[nodiscard]] KILNFFT_INLINE Strides offset_of(Place place) const {
    return {place.lane * pass.lane.input + place.index * element().input,
            place.lane * pass.lane.output + place.index * element().output,
            place.lane * pass.lane.column + place.index * element().column};
  }
  [[nodiscard]] KILNFFT_INLINE const Complex<Real>* input_at(Place place) const {
    return reinterpret_cast<const Complex<Real>*>(input + offset_of(place).input);
  }
  [[nodiscard]] KILNFFT_INLINE Complex<Real>* output_at(Place place) const {
    return reinterpret_cast<Complex<Real>*>(output + offset_of(place).output);
  }
  [[nodiscard]] KILNFFT_INLINE std::int64_t column_of(std::uint32_t lane) const {
    return column + lane * pass.lane.column;
  }
  [[nodiscard]] KILNFFT_INLINE Complex<Real>* shared_lane(std::uint32_t lane) const {
    return shared_memory<Complex<Real>>() + lane * shape.lane_pitch;
  }
};

template <class Real>
KILNFFT_INLINE Tile<Real> locate_tile(const PassArguments& pass, std::uint32_t tile_index,
                                      TileShape shape, Traits traits) {
  Strides offset;
  const auto advance = [&](const Loop& loop, std::uint32_t index) {
    offset.input += index * loop.strides.input;
    offset.output += index * loop.strides.output;
    offset.column += index * loop.strides.column;
  };
  std::uint32_t in_row = tile_index;
  if (pass.loop_count > 0) {
    std::uint32_t outer = tile_index / pass.tiles.count;
    in_row -= outer * pass.tiles.count.value();
    KILNFFT_ROLLED
    for (std::uint32_t i = 0; i < pass.loop_count; ++i) {
      const std::uint32_t next = outer / pass.loops[i].count;
      advance(pass.loops[i], outer - next * pass.loops[i].count.value());
      outer = next;
    }
  }
  advance(pass.tiles, in_row);
  const bool is_full = shape.lanes == 1 || in_row + 1 < pass.tiles.count.value();
  return {.pass = pass,
          .shape = shape,
          .traits = traits,
          .input = pass.input + offset.input,
          .output = pass.output + offset.output,
          .column = offset.column,
          .index = tile_index,
          .lanes = is_full ? shape.lanes : pass.last_tile_lanes};
}

// Asks for the input of blocks that will start soon. DRAM then stays busy while blocks compute,
// however few of them fit a multiprocessor, and loads wait only for L2.
template <class Real>
KILNFFT_INLINE void prefetch_ahead(const Tile<Real>& tile, Moment now) {
  const Prefetch& prefetch = tile.pass.prefetch;
  if (now != tile.shape.prefetch || thread_index() != 0 || tile.index >= prefetch.tiles) return;
  prefetch_to_l2(
      tile.pass.input + prefetch.lead_bytes + std::uint64_t{tile.index} * prefetch.piece_bytes,
      prefetch.piece_bytes);
}

}  // namespace kilnfft::device
