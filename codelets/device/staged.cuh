// The path that copies a tile between global and shared memory element by element. It serves where
// a butterfly's legs would be too close together to coalesce, where the order is Rader's, and where
// strides are too long for the direct path.
#pragma once

#include "codelets/device/ends.cuh"

namespace kilnfft::device {

// A batch of one thread's elements of a sweep. `positions` says where in its lane each one goes.
template <bool Chirped, class Real, Traits traits>
class Trail {
 public:
  static constexpr SlotTraits known{
      .are_staged = true, .have_chirp = Chirped, .leading = staged_batch};

  KILNFFT_INLINE Trail(const Tile<Real, traits>& tile, Format format, const Sweep<>& sweep,
                       const std::uint16_t* positions)
      : tile_(tile),
        is_cropped_(format.form == Form::cropped),
        sweep_(sweep),
        positions_(positions),
        start_(sweep.starts[thread_index()]) {}

  [[nodiscard]] KILNFFT_INLINE bool is_done() const { return first_step_ >= sweep_.steps; }
  KILNFFT_INLINE void advance() { first_step_ += staged_batch; }

  [[nodiscard]] KILNFFT_INLINE bool is_in_tile(int slot) const {
    return place(slot).lane < tile_.lanes && place(slot).index < sweep_.lane_length;
  }
  [[nodiscard]] KILNFFT_INLINE bool holds(int slot) const {
    return is_in_tile(slot) && (!Chirped || signal_index(slot) < tile_.pass.signal_length) &&
           (!is_cropped_ || index(slot) < tile_.pass.bins);
  }
  [[nodiscard]] KILNFFT_INLINE Strides offset(int slot) const {
    return tile_.offset_of(start_) + times(first_step_ + slot, tile_.offset_of(sweep_.step));
  }
  [[nodiscard]] KILNFFT_INLINE std::int64_t index(int slot) const {
    return tile_.column + offset(slot).column;
  }
  [[nodiscard]] KILNFFT_INLINE Complex<Real>& shared(int slot) const {
    return tile_.shared_lane(place(slot).lane)[load_position(positions_ + place(slot).index)];
  }
  [[nodiscard]] KILNFFT_INLINE Complex<Real> chirp(int slot) const {
    return read_table(static_cast<const Complex<Real>*>(tile_.pass.chirp) + signal_index(slot));
  }

 private:
  [[nodiscard]] KILNFFT_INLINE Place place(int slot) const {
    const std::uint32_t step = first_step_ + slot;
    return {start_.lane + step * sweep_.step.lane, start_.index + step * sweep_.step.index};
  }
  // Bluestein's signal is the longer transform's, unless all of its convolution is in this tile.
  [[nodiscard]] KILNFFT_INLINE std::int64_t signal_index(int slot) const {
    return tile_.in_columns() ? index(slot) : place(slot).index;
  }

  const Tile<Real, traits>& tile_;
  bool is_cropped_;
  const Sweep<>& sweep_;
  const std::uint16_t* positions_;
  Place start_;
  std::uint32_t first_step_ = 0;
};

template <bool Chirped, class Real, Traits traits>
KILNFFT_DEVICE void sweep_in(const Tile<Real, traits>& tile, const Sweep<>& sweep) {
  Trail<Chirped, Real, traits> trail(tile, tile.input_format(), sweep, tile.pass.input_positions);
  KILNFFT_ROLLED
  for (; !trail.is_done(); trail.advance()) {
    Complex<Real> v[staged_batch];
    load(tile, trail, v);
  }
}

template <bool Chirped, class Real, Traits traits>
KILNFFT_DEVICE void sweep_out(const Tile<Real, traits>& tile, const Sweep<>& sweep) {
  Trail<Chirped, Real, traits> trail(tile, tile.output_format(), sweep, tile.pass.output_positions);
  KILNFFT_ROLLED
  for (; !trail.is_done(); trail.advance()) {
    Complex<Real> v[staged_batch] = {};
    store(tile, trail, v);
  }
}

// Any format will do, but the plain one has a loop of its own.
template <bool Chirped, class Real, Traits traits>
KILNFFT_INLINE void copy_in(const Tile<Real, traits>& tile, const Sweep<>& sweep) {
  if (thread_index() >= sweep.starts.count) return;
  if (tile.pass.input_format.is_plain()) {
    sweep_in<Chirped>(tile.template as<Access::plain, Lanes::even>(), sweep);
  } else {
    sweep_in<Chirped>(tile.template as<Access::any, Lanes::even>(), sweep);
  }
}

template <bool Chirped, class Real, Traits traits>
KILNFFT_INLINE void copy_out(const Tile<Real, traits>& tile, const Sweep<>& sweep) {
  if (thread_index() >= sweep.starts.count) return;
  if (tile.pass.output_format.is_plain()) {
    sweep_out<Chirped>(tile.template as<Access::plain, Lanes::even>(), sweep);
  } else {
    sweep_out<Chirped>(tile.template as<Access::any, Lanes::even>(), sweep);
  }
}

}  // namespace kilnfft::device
