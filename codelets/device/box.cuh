// The stages of a box; see box_program.hpp. One that reads shared memory begins with the barrier,
// so that its first entry is on its way meanwhile.
#pragma once

#include "codelets/device/box_program.hpp"
#include "codelets/device/ends.cuh"
#include "codelets/device/pairing.cuh"
#include "codelets/device/twiddle.cuh"

namespace kilnfft::device {

class Entry {
 public:
  KILNFFT_INLINE Entry(const std::uint32_t* lists, std::uint32_t place, std::uint32_t field_pitch)
      : lists_(lists), place_(place), field_pitch_(field_pitch) {}

  // Whatever else is needed is read later, when its latency can hide behind the data's.
  template <Port from>
  KILNFFT_INLINE void fetch() {
    positions_ = read(Field::positions);
    if constexpr (from == Port::global) offset_ = read(Field::offset);
  }
  KILNFFT_INLINE void advance(std::uint32_t entries) { place_ += entries; }

  [[nodiscard]] KILNFFT_INLINE bool is_idle() const { return positions_ == idle_entry; }
  [[nodiscard]] KILNFFT_INLINE std::uint32_t position() const { return positions_ & 0xffff; }
  [[nodiscard]] KILNFFT_INLINE std::uint32_t twiddles() const { return positions_ >> 16; }
  [[nodiscard]] KILNFFT_INLINE std::uint32_t far_position() const { return positions_ >> 16; }
  template <Port from>
  [[nodiscard]] KILNFFT_INLINE std::int32_t offset() const {
    return static_cast<std::int32_t>(from == Port::global ? offset_ : read(Field::offset));
  }
  [[nodiscard]] KILNFFT_INLINE int index() const { return static_cast<int>(read(Field::extent) & 0xffff); }
  [[nodiscard]] KILNFFT_INLINE int legs() const { return static_cast<int>(read(Field::extent) >> 16); }
  [[nodiscard]] KILNFFT_INLINE std::uint32_t read(Field field) const {
    return load_position(lists_ + (place_ + static_cast<std::uint32_t>(field) * field_pitch_));
  }

 private:
  const std::uint32_t* lists_;
  std::uint32_t place_;
  std::uint32_t field_pitch_;
  std::uint32_t positions_ = idle_entry;
  std::uint32_t offset_ = 0;
};

template <Port from, class Real, Traits traits, class Work>
KILNFFT_INLINE void for_each_entry(const Tile<Real, traits>& tile, const BoxStage& stage,
                                   Work work) {
  const std::uint32_t list = stage.list + tile.version * stage.version_pitch;
  Entry next(tile.pass.lists, list + thread_index(), stage.entries);
  next.fetch<from>();
  if constexpr (from == Port::shared) barrier();
  assume(stage.entries > 0);
  KILNFFT_ROLLED
  for (std::uint32_t left = stage.entries; left > 0;) {
    const Entry entry = next;
    left -= tile.shape.threads;
    next.advance(tile.shape.threads);
    next.fetch<from>();
    if (!entry.is_idle()) work(entry);
  }
}

// Legs in the input if `Byte` is const, and otherwise in the output.
template <class Byte>
struct LegSpan {
  Byte* tile;
  std::int32_t offset;
  std::int32_t step;

  [[nodiscard]] KILNFFT_INLINE Byte* address(int leg, int unit_bytes) const {
    return opaque(opaque(tile) + std::int64_t{offset} * unit_bytes) + std::int64_t{step} * (leg * unit_bytes);
  }
};

template <Port from, class Real, Traits traits>
KILNFFT_INLINE auto leg_span(const Tile<Real, traits>& tile, std::int32_t offset) {
  if constexpr (from == Port::global) {
    return LegSpan<const std::byte>{tile.input, offset, tile.pass.input_leg};
  } else {
    return LegSpan<std::byte>{tile.output, offset, tile.pass.output_leg};
  }
}

template <class Byte>
struct ButterflySlots : LegSpan<Byte> {
  static constexpr SlotTraits known{};
  const Entry& entry;
  std::int32_t index_step;

  [[nodiscard]] KILNFFT_INLINE bool holds(int /*leg*/) const { return true; }
  [[nodiscard]] KILNFFT_INLINE std::int64_t index(int leg) const {
    return entry.index() + leg * index_step;
  }
};

template <int Radix, Port from, Port to, class Real, Traits traits, class Legs>
KILNFFT_DEVICE void transform_listed(const Tile<Real, traits>& tile, const BoxStage& stage,
                                     const Legs& legs) {
  for_each_entry<from>(tile, stage, [&](const Entry& entry) {
    Complex<Real>* const first = shared_memory<Complex<Real>>() + entry.position();
    std::int32_t offset = 0;
    if constexpr (from != to) offset = entry.offset<from>();
    Complex<Real> v[Radix];
    if constexpr (from == Port::global) {
      load(tile, ButterflySlots{leg_span<from>(tile, offset), entry, stage.index_step}, v);
    } else {
      KILNFFT_UNROLL
      for (int leg = 0; leg < Radix; ++leg) v[leg] = legs.read(first, leg);
    }
    dft(v);
    if constexpr (to == Port::global) {
      store(tile, ButterflySlots{leg_span<from>(tile, offset), entry, stage.index_step}, v);
    } else {
      if (stage.has_twiddles) {
        const auto* const table = static_cast<const Complex<Real>*>(tile.pass.twiddles);
        Powers<Real, Radix>(table + entry.twiddles(), 0).apply(v);
      }
      KILNFFT_UNROLL
      for (int leg = 0; leg < Radix; ++leg) legs.write(first, leg, v[leg]);
    }
  });
}

template <int Radix, Port from, Port to, class Real, Traits traits>
KILNFFT_INLINE void transform_listed(const Tile<Real, traits>& tile, const BoxStage& stage) {
  transform_listed<Radix, from, to>(tile, stage, SharedLegs<Real, Radix>(stage.leg_pitch));
}

// Elements that are evenly spaced in both memories.
template <class Real, class Byte>
struct Run {
  LegSpan<Byte> span;
  Complex<Real>* first;
  std::int32_t pitch;
  std::int32_t first_index;
  std::int32_t index_step;

  [[nodiscard]] KILNFFT_INLINE Complex<Real>& shared(int leg) const { return first[leg * pitch]; }
  [[nodiscard]] KILNFFT_INLINE std::int32_t index(int leg) const {
    return first_index + leg * index_step;
  }
  [[nodiscard]] KILNFFT_INLINE Run from(int leg) const {
    return {{span.tile, span.offset + leg * span.step, span.step}, &shared(leg), pitch, index(leg), index_step};
  }
};

template <Port from, class Real, Traits traits>
KILNFFT_INLINE auto run_of(const Tile<Real, traits>& tile, const BoxStage& stage,
                           const Entry& entry) {
  return Run{leg_span<from>(tile, entry.offset<from>()),
             shared_memory<Complex<Real>>() + entry.position(), stage.leg_pitch, entry.index(),
             stage.index_step};
}

// Calls work(count, first leg) for whole batches, since a test on each leg would cost more than
// moving it. The last batch may therefore do some legs again.
template <int Most, class Work>
KILNFFT_INLINE void for_each_batch(int legs, Work work) {
  if constexpr (Most > 1) {
    if (legs < Most) return for_each_batch<Most / 2>(legs, work);
  }
  KILNFFT_ROLLED
  for (int left = legs;; left -= Most) {
    work(std::integral_constant<int, Most>{}, legs - (left > Most ? left : Most));
    if (Most == 1 || left <= Most) return;
  }
}

template <class Run, int Leading>
struct CopiedSlots : Run {
  static constexpr SlotTraits known{.leading = Leading};

  [[nodiscard]] KILNFFT_INLINE bool holds(int /*leg*/) const { return true; }
  [[nodiscard]] KILNFFT_INLINE auto* address(int leg, int unit_bytes) const {
    return this->span.address(leg, unit_bytes);
  }
};

// A run of a cropped input lies wholly among its bins or wholly beyond them.
template <Port from, class Real, Traits traits>
KILNFFT_DEVICE void copy_listed(const Tile<Real, traits>& tile, const BoxStage& stage) {
  for_each_entry<from>(tile, stage, [&](const Entry& entry) {
    auto run = run_of<from>(tile, stage, entry);
    const bool is_cropped = tile.input_format().form == Form::cropped;
    for_each_batch<staged_batch>(entry.legs(), [&]<int Count>(std::integral_constant<int, Count>, int first) {
      const CopiedSlots<decltype(run), from == Port::global ? Count : 0> slots{run.from(first)};
      Complex<Real> v[Count] = {};
      if constexpr (from == Port::global) {
        if (!is_cropped || run.first_index < tile.pass.bins) load(tile, slots, v);
      }
      KILNFFT_UNROLL
      for (int leg = 0; leg < Count; ++leg) {
        if constexpr (from == Port::global) slots.shared(leg) = v[leg];
        if constexpr (from == Port::shared) v[leg] = slots.shared(leg);
      }
      if constexpr (from == Port::shared) store(tile, slots, v);
    });
  });
}

// Slot 2i is leg i of the near run, and slot 2i + 1 its partner in the far one.
template <class Run>
struct PairedSlots {
  static constexpr SlotTraits known{.scaling = Scaling::done, .are_paired_bins = true};
  Run near;
  Run far;

  [[nodiscard]] KILNFFT_INLINE const Run& side(int slot) const { return slot % 2 == 0 ? near : far; }
  [[nodiscard]] KILNFFT_INLINE bool holds(int /*slot*/) const { return true; }
  [[nodiscard]] KILNFFT_INLINE auto* address(int slot, int unit_bytes) const {
    return side(slot).span.address(slot / 2, unit_bytes);
  }
  [[nodiscard]] KILNFFT_INLINE std::int64_t index(int slot) const {
    return side(slot).index(slot / 2);
  }
  [[nodiscard]] KILNFFT_INLINE auto& shared(int slot) const { return side(slot).shared(slot / 2); }
};

template <Port from, class Real, Traits traits>
KILNFFT_INLINE auto pairs_of(const Tile<Real, traits>& tile, const BoxStage& stage,
                             const Entry& entry) {
  const auto near = run_of<from>(tile, stage, entry);
  auto far = near;
  far.span.offset = static_cast<std::int32_t>(entry.read(Field::far_offset));
  far.span.step *= stage.far_direction;
  far.first = shared_memory<Complex<Real>>() + entry.far_position();
  far.pitch *= stage.far_direction;
  far.first_index = static_cast<std::int32_t>(tile.shape.length) - near.first_index;
  far.index_step = -near.index_step;
  return PairedSlots{near, far};
}

// A real grid is a complex one with rows of half the length, if element j of row k is paired with
// element m - j of row -k. So the pairing is always where the bins meet global memory.
template <Port from, class Real, Traits traits>
KILNFFT_DEVICE void pair_listed(const Tile<Real, traits>& tile, const BoxStage& stage) {
  constexpr Action action = from == Port::global ? Action::from_bins : Action::to_bins;
  constexpr Port to = from == Port::global ? Port::shared : Port::global;
  const auto* const roots = static_cast<const Complex<Real>*>(tile.pass.pair_twiddles);
  for_each_entry<from>(tile, stage, [&](const Entry& entry) {
    const auto all = pairs_of<from>(tile, stage, entry);
    for_each_batch<pair_batch>(entry.legs(), [&]<int Count>(std::integral_constant<int, Count>, int first) {
      const PairedSlots pairs{all.near.from(first), all.far.from(first)};
      Complex<Real> v[2 * Count];
      if constexpr (from == Port::global) load(tile, pairs, v);
      Complex<Real> w[Count];
      KILNFFT_UNROLL
      for (int leg = 0; leg < Count; ++leg)
        w[leg] = read_table(roots + pairs.near.index(leg));
      KILNFFT_UNROLL
      for (int slot = 0; slot < 2 * Count; slot += 2) {
        if constexpr (from == Port::shared) {
          v[slot] = pairs.shared(slot);
          v[slot + 1] = pairs.shared(slot + 1);
        }
        exchange_pair<action, to>(tile.pass, v[slot], v[slot + 1], w[slot / 2], false);
        if constexpr (to == Port::shared) {
          pairs.shared(slot + 1) = v[slot + 1];
          pairs.shared(slot) = v[slot];
        }
      }
      if constexpr (to == Port::global) store(tile, pairs, v);
    });
  });
}

// Bins 0 and m of rows k and -k make element 0 of both. Each is first averaged with its mirror
// image, which drops whatever is not the spectrum of a real signal.
template <class Real, Traits traits>
KILNFFT_DEVICE void pair_edges(const Tile<Real, traits>& tile, const BoxStage& stage) {
  for_each_entry<Port::global>(tile, stage, [&](const Entry& entry) {
    auto pairs = pairs_of<Port::global>(tile, stage, entry);
    
    pairs.near.span.step = pairs.far.span.step = tile.pass.last_bin;
    Complex<Real> v[4];
    load(tile, pairs, v);
    const bool is_own_mirror = entry.position() == entry.far_position();
    const auto averaged = [&](Complex<Real> a, Complex<Real> b) {
      return Complex<Real>{(a.re + b.re) / 2, is_own_mirror ? 0 : (a.im - b.im) / 2};
    };
    const Complex<Real> low = averaged(v[0], v[1]);
    const Complex<Real> high = averaged(v[2], v[3]);
    const Complex<Real> sum = low + high;
    const Complex<Real> turned{low.im - high.im, high.re - low.re};
    pairs.shared(0) = sum + turned;
    pairs.shared(1) = {sum.re - turned.re, turned.im - sum.im};
  });
}

}  // namespace kilnfft::device
