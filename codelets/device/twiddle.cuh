// Twiddle factors, from the few powers that StoredPowers keeps in a table.
//
// A pass over the columns of a longer transform is simply some of that transform's stages. Their
// angle has one part from the time inside the column and one from the column, tabulated apart.
#pragma once

#include "codelets/device/tile.cuh"

namespace kilnfft::device {

// The powers w^0 ... w^(Radix-1) of one root of unity.
template <class Real, int Radix>
class Powers {
 public:
  template <class Index>
  KILNFFT_INLINE Powers(const Complex<Real>* table, Index root) {
    table += root + root / group * (group * (count - 1));
    KILNFFT_UNROLL
    for (int row = 0; row < count; ++row) stored_[row] = read_table(table + row * group);
  }

  KILNFFT_INLINE void operator*=(const Powers& other) {
    KILNFFT_UNROLL
    for (int row = 0; row < count; ++row) stored_[row] = stored_[row] * other.stored_[row];
  }

  // v[leg] *= w^leg
  KILNFFT_INLINE void apply(Complex<Real> (&v)[Radix]) const {
    constexpr int giant_step = 2 * babies + 1;
    KILNFFT_UNROLL
    for (int leg = 1; leg < Radix; ++leg) {
      const int giant = (leg + babies) / giant_step;
      const int baby = leg - giant * giant_step;
      Complex<Real> w = stored_[giant == 0 ? baby - 1 : babies + giant - 1];
      if (giant > 0 && baby > 0) w = w * stored_[baby - 1];
      if (giant > 0 && baby < 0) w = w * conjugate(stored_[-baby - 1]);
      v[leg] = v[leg] * w;
    }
  }

 private:
  static constexpr int group = StoredPowers::group;
  static constexpr int babies = StoredPowers(Radix).babies();
  static constexpr int count = StoredPowers(Radix).count();

  Complex<Real> stored_[count];
};

template <int Radix, class Real, Traits traits, class By>
KILNFFT_INLINE Powers<Real, Radix> column_twiddles(const Tile<Real, traits>& tile,
                                                   const Stage<By>& stage, std::uint32_t lane) {
  const auto* table = static_cast<const Complex<Real>*>(tile.pass.column_twiddles);
  return {table + stage.first_power * tile.pass.padded_columns,
          static_cast<std::uint64_t>(tile.column_of(lane))};
}

template <int Radix, class Real, Traits traits, class By>
KILNFFT_INLINE Powers<Real, Radix> twiddles(const Tile<Real, traits>& tile, const Stage<By>& stage,
                                            std::uint32_t lane, std::uint32_t time) {
  Powers<Real, Radix> powers(static_cast<const Complex<Real>*>(tile.pass.twiddles) + stage.twiddles,
                             time);
  if (tile.in_columns()) powers *= column_twiddles<Radix>(tile, stage, lane);
  return powers;
}

}  // namespace kilnfft::device
