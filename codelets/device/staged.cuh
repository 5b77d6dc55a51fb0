// The load and store steps that copy a tile between global and shared memory element by element.
// They serve where a butterfly's legs would be too close together to coalesce, where the order is
// Rader's, and where strides are too long for the direct steps.
#pragma once

#include "codelets/device/direct.cuh"

namespace kilnfft::device {

// One thread's elements of a sweep. `positions` says where in its lane each element goes.
template <class Real>
class Trail {
 public:
  KILNFFT_INLINE Trail(const Tile<Real>& tile, const Sweep& sweep, const std::uint16_t* positions)
      : tile_(tile), sweep_(sweep), positions_(positions), start_(sweep.starts[thread_index()]) {}

  // Calls visit(slot, step) for the steps of one batch that are inside the tile.
  template <class Visit>
  KILNFFT_INLINE void visit(std::uint32_t first_step, Visit visit) const {
    KILNFFT_UNROLL
    for (int slot = 0; slot < staged_batch; ++slot) {
      const Place at = place(first_step + slot);
      if (at.lane < tile_.lanes && at.index < sweep_.lane_length) visit(slot, first_step + slot);
    }
  }

  [[nodiscard]] KILNFFT_INLINE const Complex<Real>* input(std::uint32_t step) const {
    return reinterpret_cast<const Complex<Real>*>(tile_.input + tile_.offset_of(start_).input +
                                                  step * tile_.offset_of(sweep_.step).input);
  }
  [[nodiscard]] KILNFFT_INLINE Complex<Real>* output(std::uint32_t step) const {
    return reinterpret_cast<Complex<Real>*>(tile_.output + tile_.offset_of(start_).output +
                                            step * tile_.offset_of(sweep_.step).output);
  }
  [[nodiscard]] KILNFFT_INLINE Complex<Real>& shared(std::uint32_t step) const {
    const Place at = place(step);
    return tile_.shared_lane(at.lane)[load_position(positions_ + at.index)];
  }
  [[nodiscard]] KILNFFT_INLINE bool is_in_signal(std::uint32_t step) const {
    return signal_index(step) < tile_.pass.signal_length;
  }
  [[nodiscard]] KILNFFT_INLINE Complex<Real> chirp(std::uint32_t step) const {
    return load(static_cast<const Complex<Real>*>(tile_.pass.chirp) + signal_index(step));
  }

 private:
  [[nodiscard]] KILNFFT_INLINE Place place(std::uint32_t step) const {
    return {start_.lane + step * sweep_.step.lane, start_.index + step * sweep_.step.index};
  }
  [[nodiscard]] KILNFFT_INLINE std::int64_t signal_index(std::uint32_t step) const {
    return tile_.column + tile_.offset_of(start_).column +
           step * tile_.offset_of(sweep_.step).column;
  }

  const Tile<Real>& tile_;
  const Sweep& sweep_;
  const std::uint16_t* positions_;
  Place start_;
};

template <bool Chirped, class Real>
KILNFFT_DEVICE void copy_in(const Tile<Real>& tile, const Sweep& sweep,
                            const std::uint16_t* positions) {
  if (thread_index() >= sweep.starts.count) return;
  const Trail trail(tile, sweep, positions);
  KILNFFT_ROLLED
  for (std::uint32_t first = 0; first < sweep.steps; first += staged_batch) {
    Complex<Real> v[staged_batch] = {};
    trail.visit(first, [&](int slot, std::uint32_t step) {
      if (!Chirped || trail.is_in_signal(step)) v[slot] = load(trail.input(step));
    });
    prepare_input(tile.pass, v);
    trail.visit(first, [&](int slot, std::uint32_t step) {
      if (Chirped && trail.is_in_signal(step)) v[slot] = v[slot] * trail.chirp(step);
      trail.shared(step) = v[slot];
    });
  }
}

template <bool Chirped, class Real>
KILNFFT_DEVICE void copy_out(const Tile<Real>& tile, const Sweep& sweep,
                             const std::uint16_t* positions) {
  if (thread_index() >= sweep.starts.count) return;
  const Trail trail(tile, sweep, positions);
  KILNFFT_ROLLED
  for (std::uint32_t first = 0; first < sweep.steps; first += staged_batch) {
    Complex<Real> v[staged_batch] = {};
    trail.visit(first, [&](int slot, std::uint32_t step) {
      if (Chirped && !trail.is_in_signal(step)) return;
      v[slot] = trail.shared(step);
      if (Chirped) v[slot] = v[slot] * conjugate(trail.chirp(step));
    });
    finish_output(tile.pass, v);
    trail.visit(first, [&](int slot, std::uint32_t step) {
      if (!Chirped || trail.is_in_signal(step)) store(trail.output(step), v[slot]);
    });
  }
}

}  // namespace kilnfft::device
