// What a convolution adds to a transform: the stages that filter and undo it, and direct paths
// through Bluestein's chirp.
#pragma once

#include "codelets/device/stage.cuh"

namespace kilnfft::device {

// A butterfly's legs in Bluestein's signal. That fills at most half of the padded length, so only
// the first half of the legs can be inside it.
template <class Byte, class Real, Traits traits>
class SignalLegs {
 public:
  static constexpr SlotTraits known{.have_chirp = true, .leading = 1, .scaling = Scaling::always};

  KILNFFT_INLINE SignalLegs(Format format, const Legs<Byte, Real, traits>& legs)
      : legs_(legs),
        addresses_(legs.located()),
        step_(legs.spacing * static_cast<std::int32_t>(legs.tile.element().column)) {
    const PassArguments& pass = legs.tile.pass;
    const auto first = static_cast<std::int32_t>(legs.index(0));
    const auto length = format.form == Form::cropped ? pass.bins : pass.signal_length;
    chirp_ = static_cast<const Complex<Real>*>(pass.chirp) + first;
    samples_left_ = static_cast<std::int32_t>(length) - first;
  }

  [[nodiscard]] KILNFFT_INLINE bool holds(int leg) const { return leg * step_ < samples_left_; }
  [[nodiscard]] KILNFFT_INLINE Byte* address(int leg, int unit_bytes) const {
    return addresses_.address(leg, unit_bytes);
  }
  [[nodiscard]] KILNFFT_INLINE std::int64_t index(int leg) const { return legs_.index(leg); }
  [[nodiscard]] KILNFFT_INLINE Complex<Real> chirp(int leg) const {
    return read_table(chirp_ + std::int64_t{step_} * leg);
  }

 private:
  Legs<Byte, Real, traits> legs_;
  LegAddresses<Byte> addresses_;
  std::int32_t step_;
  std::int32_t samples_left_;
  const Complex<Real>* chirp_;
};

// Fills the first half of v, for dft_of_half.
template <class Real, Traits traits, int Radix>
KILNFFT_INLINE void load_chirped_legs(const Tile<Real, traits>& tile, Place place,
                                      std::uint32_t spacing, Complex<Real> (&v)[Radix]) {
  Complex<Real> samples[Radix / 2];
  const Legs<const std::byte, Real, traits> legs{tile, place, spacing, Radix};
  load(tile, SignalLegs(tile.input_format(), legs), samples);
  KILNFFT_UNROLL
  for (int leg = 0; leg < Radix / 2; ++leg) v[leg] = samples[leg];
}

template <class Real, Traits traits, int Radix>
KILNFFT_INLINE void store_chirped_legs(const Tile<Real, traits>& tile, Place place,
                                       std::uint32_t spacing, const Complex<Real> (&v)[Radix]) {
  Complex<Real> bins[Radix / 2];
  KILNFFT_UNROLL
  for (int leg = 0; leg < Radix / 2; ++leg) bins[leg] = v[leg];
  const Legs<std::byte, Real, traits> legs{tile, place, spacing, Radix};
  store(tile, SignalLegs(tile.output_format(), legs), bins);
}

template <int Radix, Port from, Port to, class Real, Traits traits, class By = Constant>
KILNFFT_DEVICE void ascend(const Tile<Real, traits>& tile, const Stage<By>& stage) {
  run_stage<Radix, from, to, to != Port::shared>(tile, stage, [&](auto& butterfly) {
    const auto [lane, index] = butterfly.place;
    if (has_time_twiddles(stage)) {
      twiddles<Radix>(tile, stage, lane, index / stage.done).apply(butterfly.v);
    } else if (tile.in_columns()) {
      column_twiddles<Radix>(tile, stage, lane).apply(butterfly.v);
    }
    dft(butterfly.v);
  });
}

// The last stage of a convolution's forward transform and the first of its inverse share their
// butterflies. The inverse is a forward transform of the conjugate, which the store conjugates
// back.
template <int Radix, Port from, Port to, class Real, Traits traits, class By = Constant>
KILNFFT_DEVICE void pivot(const Tile<Real, traits>& tile, const Stage<By>& stage) {
  run_stage<Radix, from, to, false>(tile, stage, [&](auto& butterfly) {
    const auto [lane, index] = butterfly.place;
    auto& v = butterfly.v;
    butterfly.template transform<from>();
    const Complex<Real> sum = v[0];
    const auto* filter = static_cast<const Complex<Real>*>(tile.pass.filter) + index;
    if (tile.shape.filter == Filter::by_column) filter += tile.column_of(lane) * tile.shape.length;
    KILNFFT_UNROLL
    for (int leg = 0; leg < Radix; ++leg) {
      v[leg] = conjugate(v[leg] * read_table(filter + leg * stage.done.value()));
    }
    if (tile.shape.input.step == Step::rader && index == 0) {
      // Sample 0 adds to every bin, and bin 0 takes its place at the end of the lane.
      Complex<Real>& spare = tile.shared_lane(lane)[tile.shape.lane_pitch - 1];
      v[0] = v[0] + conjugate(spare);
      spare = conjugate(spare + sum);
    }
    dft(v);
  });
}

}  // namespace kilnfft::device
