// A *folded* tile transforms real samples with no pairing, at any length.
//
// Its first stage is a DFT of r real samples, so the outputs beyond r/2 are conjugates of the
// others. They are never made. The later stages are those of a complex tile with so many fewer
// slabs, and make one of each two bins k and n - k. A bin beyond n/2 is *reflected*: stored as the
// other.
//
// C2R ascends through the same stages, from the bins to the samples.
//
// A long transform does likewise with a folded pass in place of the first stage. Its other pass is
// complex, with a column for each bin of that one.
#pragma once

#include "codelets/device/stage.cuh"

namespace kilnfft::device {

// A butterfly's legs among the bins: of the input if `Byte` is const, and otherwise of the output.
// The first half are stored as they are, and the second half reflected.
template <class Byte, int Radix>
class FoldedLegs {
 public:
  static constexpr SlotTraits known{};

  template <class Real, Traits traits>
  KILNFFT_INLINE FoldedLegs(const Tile<Real, traits>& tile, Place place)
      : first_(place.index), spacing_(tile.shape.length / Radix) {
    const auto from = [&](std::uint32_t index) {
      return Legs<Byte, Real, traits>{tile, {place.lane, index}, spacing_, Radix}.located();
    };
    // The bin's lowest digit, and how many values that would have unfolded.
    std::uint32_t digit = 0;
    std::uint32_t radix = 0;
    if constexpr (traits.in_columns == InColumns::always) {
      digit = static_cast<std::uint32_t>(tile.column_of(place.lane));
      radix = static_cast<std::uint32_t>(tile.element().column);
      near_ = from(first_);
      far_ = from(spacing_ - first_);
      far_.first -= 2 * digit * tile.pass.bin_stride;
      first_ = digit + first_ * radix;
      spacing_ *= radix;
    } else {
      const std::uint32_t higher_digits = place.index / tile.shape.held_slabs;
      digit = place.index - higher_digits * tile.shape.held_slabs.value();
      radix = tile.shape.held_slabs.value() + tile.shape.dropped_slabs;
      first_ += higher_digits * tile.shape.dropped_slabs;
      near_ = from(first_);
      far_ = from(spacing_ - first_);
    }
    makes_both_bins_ = digit == 0 || 2 * digit == radix;
  }

  // A slab or a column that is its own reflection makes both bins, and stores only the first.
  [[nodiscard]] KILNFFT_INLINE bool holds(int leg) const {
    return std::is_const_v<Byte> || !is_reflected(leg) || !makes_both_bins_ || is_real(leg);
  }
  [[nodiscard]] KILNFFT_INLINE Byte* address(int leg, int unit_bytes) const {
    return is_reflected(leg) ? far_.address(Radix - 1 - leg, unit_bytes)
                             : near_.address(leg, unit_bytes);
  }
  [[nodiscard]] KILNFFT_INLINE std::int64_t index(int leg) const {
    return is_reflected(leg) ? (Radix - leg) * spacing_ - first_ : leg * spacing_ + first_;
  }

  // Turns the legs into the stored bins, or back.
  template <class Real>
  KILNFFT_INLINE void reflect(Complex<Real> (&v)[Radix]) const {
    KILNFFT_UNROLL
    for (int leg = 0; leg < Radix; ++leg) {
      if (is_reflected(leg)) v[leg] = conjugate(v[leg]);
      if (is_real(leg)) v[leg].im = 0;
    }
  }

 private:
  [[nodiscard]] KILNFFT_INLINE bool is_reflected(int leg) const {
    return 2 * leg + 1 == Radix ? 2 * first_ > spacing_ : 2 * leg >= Radix;
  }
  // Bin 0 or n/2.
  [[nodiscard]] KILNFFT_INLINE bool is_real(int leg) const {
    if (2 * leg + 1 == Radix) return 2 * first_ == spacing_;
    return 2 * leg % Radix == 0 && first_ == 0;
  }

  std::uint32_t first_;
  std::uint32_t spacing_;
  bool makes_both_bins_ = false;
  LegAddresses<Byte> near_{};
  LegAddresses<Byte> far_{};
};

template <class Real, Traits traits, int Radix>
KILNFFT_INLINE void load_folded_legs(const Tile<Real, traits>& tile, Place place,
                                     Complex<Real> (&v)[Radix]) {
  const FoldedLegs<const std::byte, Radix> legs(tile, place);
  load(tile, legs, v);
  legs.reflect(v);
}

template <class Real, Traits traits, int Radix>
KILNFFT_INLINE void store_folded_legs(const Tile<Real, traits>& tile, Place place,
                                      Complex<Real> (&v)[Radix]) {
  const FoldedLegs<std::byte, Radix> legs(tile, place);
  legs.reflect(v);
  store(tile, legs, v);
}

// The samples of a packed row lie in its lane two to an element.
template <int Radix, Port from, Port to, class Real, Traits traits, class By = Constant>
KILNFFT_DEVICE void fold(const Tile<Real, traits>& tile, const Stage<By>& stage) {
  constexpr int held = distinct_bins(Radix);
  if constexpr (from == Port::global) await_input(tile);
  run_stage<held, Port::none, to, true>(tile, stage, [&](auto& butterfly) {
    const auto [lane, time] = butterfly.place;
    Complex<Real> samples[Radix];
    if constexpr (from == Port::global) {
      load_legs(tile, butterfly.place, stage.spacing(), samples);
    } else {
      KILNFFT_UNROLL
      for (int leg = 0; leg < Radix; leg += 2) {
        const Complex<Real> pair = tile.shared_lane(lane)[leg / 2];
        samples[leg].re = pair.re;
        if (leg + 1 < Radix) samples[leg + 1].re = pair.im;
      }
    }
    const auto transform = [&] {
      dft_of_real(samples);
      KILNFFT_UNROLL
      for (int leg = 0; leg < held; ++leg) butterfly.v[leg] = samples[leg];
    };
    if (!has_time_twiddles(stage)) return transform();
    const auto w = twiddles<held>(tile, stage, lane, time);
    transform();
    w.apply(butterfly.v);
  });
}

template <int Radix, Port from, Port to, class Real, Traits traits, class By = Constant>
KILNFFT_DEVICE void unfold(const Tile<Real, traits>& tile, const Stage<By>& stage) {
  constexpr int held = distinct_bins(Radix);
  run_stage<held, from, Port::none, true>(tile, stage, [&](auto& butterfly) {
    const auto [lane, time] = butterfly.place;
    if (has_time_twiddles(stage)) twiddles<held>(tile, stage, lane, time).apply(butterfly.v);
    Complex<Real> samples[Radix];
    KILNFFT_UNROLL
    for (int leg = 0; leg < held; ++leg) samples[leg] = butterfly.v[leg];
    dft_to_real(samples);
    if constexpr (to == Port::global) {
      store_legs(tile, butterfly.place, stage.spacing(), samples);
    } else {
      KILNFFT_UNROLL
      for (int leg = 0; leg < Radix; leg += 2)
        tile.shared_lane(lane)[leg / 2] = {samples[leg].re, samples[(leg + 1) % Radix].re};
    }
  });
}

}  // namespace kilnfft::device
