// One stage of a tile's transform, round a generated codelet: dft(v), overloaded by radix.
#pragma once

#include "codelets/device/direct.cuh"
#include "codelets/device/twiddle.cuh"

namespace kilnfft::device {

// One butterfly of a stage, in a thread's registers. The chirped and the folded port are defined by
// the headers of the families that use them.
template <class Real, Traits traits, int Radix, class By>
struct Butterfly {
  const Tile<Real, traits>& tile;
  const Stage<By>& stage;
  Place place;
  std::uint32_t position;  // of the first leg in its lane
  Complex<Real> v[Radix];
  SharedLegs<Real, Radix> legs;

  KILNFFT_INLINE Butterfly(const Tile<Real, traits>& tile, const Stage<By>& stage, Place place,
                           std::uint32_t position)
      : tile(tile), stage(stage), place(place), position(position), legs(stage.leg_pitch) {}

  [[nodiscard]] KILNFFT_INLINE Complex<Real>& shared(Complex<Real>* first, int leg) const {
    return std::is_same_v<By, Constant> ? first[leg * stage.leg_pitch] : legs.of(first, leg);
  }

  template <Port from>
  KILNFFT_INLINE void read() {
    if constexpr (from == Port::shared) {
      Complex<Real>* const first = tile.shared_lane(place.lane) + position;
      KILNFFT_UNROLL
      for (int leg = 0; leg < Radix; ++leg) v[leg] = shared(first, leg);
    } else if constexpr (from == Port::global) {
      load_legs(tile, place, stage.spacing(), v);
    } else if constexpr (from == Port::folded) {
      load_folded_legs(tile, place, v);
    } else if constexpr (from == Port::chirped) {
      load_chirped_legs(tile, place, stage.spacing(), v);
    }
  }

  template <Port from>
  KILNFFT_INLINE void transform() {
    if constexpr (from == Port::chirped && traits.input != Access::any) {
      dft_of_half(v);
    } else {
      dft(v);
    }
  }

  template <Port to>
  KILNFFT_INLINE void write() {
    if constexpr (to == Port::shared) {
      Complex<Real>* first = tile.shared_lane(place.lane) + position;
      KILNFFT_UNROLL
      for (int leg = 0; leg < Radix; ++leg) shared(first, leg) = v[leg];
    } else if constexpr (to == Port::global) {
      store_legs(tile, place, stage.spacing(), v);
    } else if constexpr (to == Port::folded) {
      store_folded_legs(tile, place, v);
    } else if constexpr (to == Port::chirped) {
      store_chirped_legs(tile, place, stage.spacing(), v);
    }
  }
};

// Runs this thread's butterflies. In the stage of the first digit, which IsOutermost promises,
// a butterfly's index has no digits to map.
template <int Radix, Port from, Port to, bool IsOutermost, class Real, Traits traits, class By,
          class Compute>
KILNFFT_INLINE void run_stage(const Tile<Real, traits>& tile, const Stage<By>& stage,
                              Compute compute) {
  assume(thread_index() < tile.shape.threads);
  assume(stage.butterflies.count > 0);
  if constexpr (from != Port::shared && from != Port::none) await_input(tile);
  KILNFFT_ROLLED
  for (std::uint32_t first = 0; first < stage.butterflies.count; first += tile.shape.threads) {
    const std::uint32_t item = first + thread_index();
    const Place place = stage.butterflies[item];
    if (item < stage.butterflies.count && place.lane < tile.lanes) {
      Butterfly<Real, traits, Radix, By> butterfly(
          tile, stage, place, IsOutermost ? place.index : stage.position(place.index));
      butterfly.template read<from>();
      compute(butterfly);
      butterfly.template write<to>();
    }
  }
}

// The last digit's twiddles are all 1. Where that is not known at compile time, applying them
// costs less than a branch round them.
KILNFFT_INLINE bool has_time_twiddles(const Stage<Constant>& stage) { return stage.remaining > 1; }
KILNFFT_INLINE bool has_time_twiddles(const Stage<Divisor>& /*stage*/) { return true; }

template <int Radix, Port from, Port to, class Real, Traits traits, class By = Constant>
KILNFFT_DEVICE void descend(const Tile<Real, traits>& tile, const Stage<By>& stage) {
  constexpr bool is_outermost = from != Port::shared;
  run_stage<Radix, from, to, is_outermost>(tile, stage, [&](auto& butterfly) {
    const auto [lane, index] = butterfly.place;
    if (to == Port::shared && has_time_twiddles(stage)) {
      const std::uint32_t time = is_outermost ? index : index / stage.done;
      const auto w = twiddles<Radix>(tile, stage, lane, time);
      butterfly.template transform<from>();
      w.apply(butterfly.v);
    } else {
      butterfly.template transform<from>();
      if (tile.in_columns()) column_twiddles<Radix>(tile, stage, lane).apply(butterfly.v);
    }
  });
}

template <int Radix, class Real, Traits traits, class By>
KILNFFT_INLINE void ascend_butterfly(const Tile<Real, traits>& tile, const Stage<By>& stage,
                                     Place place, Complex<Real> (&v)[Radix]) {
  if (has_time_twiddles(stage)) {
    twiddles<Radix>(tile, stage, place.lane, place.index / stage.done).apply(v);
  } else if (tile.in_columns()) {
    column_twiddles<Radix>(tile, stage, place.lane).apply(v);
  }
  dft(v);
}

template <int Radix, Port from, Port to, class Real, Traits traits, class By = Constant>
KILNFFT_DEVICE void ascend(const Tile<Real, traits>& tile, const Stage<By>& stage) {
  if constexpr (to == Port::chirped && traits.output == Access::paired) {
    ascend_to_bins<Radix>(tile, stage);
  } else if constexpr (from == Port::folded) {
    run_stage<Radix, from, to, false>(tile, stage, [](auto& butterfly) { dft(butterfly.v); });
  } else {
    run_stage<Radix, from, to, to != Port::shared>(tile, stage, [&](auto& butterfly) {
      ascend_butterfly(tile, stage, butterfly.place, butterfly.v);
    });
  }
}

}  // namespace kilnfft::device
