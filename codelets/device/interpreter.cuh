// Runs programs whose radices are known only at run time.
#pragma once

#include <type_traits>

#include "codelets/device/real.cuh"
#include "codelets/device/stage.cuh"
#include "codelets/device/staged.cuh"

namespace kilnfft::device {

// The radices that a kernel has codelets for, in increasing order.
template <int... Radices>
struct RadixSet {
  // Calls body(std::integral_constant<int, radix>), found by bisection.
  template <int low = 0, int high = sizeof...(Radices), class Body>
  static KILNFFT_INLINE void dispatch(std::uint32_t radix, Body body) {
    constexpr int radices[] = {Radices..., 0};
    if constexpr (high - low == 1) {
      body(std::integral_constant<int, radices[low]>{});
    } else if constexpr (high > low) {
      constexpr int middle = (low + high) / 2;
      constexpr std::uint32_t boundary = radices[middle];
      if (radix < boundary) {
        dispatch<low, middle>(radix, body);
      } else {
        dispatch<middle, high>(radix, body);
      }
    }
  }
};

// A plain interpreter's direct steps know one format, and its lanes one arrangement. A general one
// pays a few instructions a butterfly to know them all.
enum class Scope : std::uint8_t { plain, general };

template <Scope scope>
KILNFFT_INLINE TileShape shape_in(TileShape shape) {
  if (scope == Scope::plain) shape.arrangement = Arrangement::even;
  return shape;
}

template <Scope scope>
inline constexpr Access access_in = scope == Scope::general ? Access::any : Access::plain;

template <class Radices, Port from, Port to, class Real>
KILNFFT_INLINE void descend_any(const Tile<Real>& tile, const Stage<>& stage) {
  const Tile<Real> turned = tile.turned(stage.box);
  Radices::dispatch(stage.radix,
                    [&](auto radix) { descend<decltype(radix)::value, from, to>(turned, stage); });
}

template <Action action, Port from, Port to, class Real>
KILNFFT_INLINE void exchange_all(const Tile<Real>& tile, const Program& program,
                                 const Stage<>& stage) {
  KILNFFT_ROLLED
  for (const Sweep<>& sweep : program.pairs) exchange<action, from, to>(tile, stage.done.value(), sweep);
}

// With a loop for each arrangement, since whole rows need so much less.
template <Action action, Port from, Port to, class Real>
KILNFFT_INLINE void exchange_any(const Tile<Real>& tile, const Program& program, const Stage<>& stage) {
  Tile<Real> known = tile.with_access(Access::any);
  if (tile.is_mirrored()) {
    known.shape.arrangement = Arrangement::mirrored;
    exchange_all<action, from, to>(known, program, stage);
  } else {
    known.shape.arrangement = Arrangement::even;
    exchange_all<action, from, to>(known, program, stage);
  }
}

template <class Radices, class Real>
KILNFFT_INLINE void run_inner_stages(const Tile<Real>& tile, const Program& program) {
  KILNFFT_ROLLED
  for (std::uint32_t i = 0; i < program.inner_count; ++i) {
    const Stage<>& stage = program.inner[i];
    if (!tile.is_box() || stage.action == Action::descend) {
      descend_any<Radices, Port::shared, Port::shared>(tile, stage);
    } else if (stage.action == Action::split) {
      exchange_all<Action::split, Port::shared, Port::shared>(tile.turned(stage.box), program, stage);
    } else {
      exchange_all<Action::merge, Port::shared, Port::shared>(tile.turned(stage.box), program, stage);
    }
    barrier();
  }
}

template <class Radices, bool MayBePaired, class Real>
KILNFFT_INLINE void run_first_stage(const Tile<Real>& tile, const Program& program) {
  if (MayBePaired && program.shape.load == Step::paired) {
    exchange_any<Action::merge, Port::global, Port::shared>(tile, program, program.first);
  } else {
    descend_any<Radices, Port::global, Port::shared>(tile, program.first);
  }
}

template <class Radices, bool MayBePaired, class Real>
KILNFFT_INLINE void run_last_stage(const Tile<Real>& tile, const Program& program) {
  if (MayBePaired && program.shape.store == Step::paired) {
    exchange_any<Action::split, Port::shared, Port::global>(tile, program, program.last);
  } else {
    descend_any<Radices, Port::shared, Port::global>(tile, program.last);
  }
}

template <class Real, Scope scope, class First, class Inner, class Last>
KILNFFT_DEVICE void run_transform(const ProgramArguments& arguments) {
  const auto& [pass, program] = arguments;
  const auto tile = locate_tile<Real>(
      pass, block_index(), shape_in<scope>(program.shape),
      {.in_columns = InColumns::maybe, .input = access_in<scope>, .output = access_in<scope>});
  prefetch_ahead(tile, Moment::start);
  if (is_swept(program.shape.load)) {
    copy_in<false>(tile, program.staged_input);
  } else {
    run_first_stage<First, true>(tile, program);
  }
  barrier();
  prefetch_ahead(tile, Moment::after_loading);
  run_inner_stages<Inner>(tile, program);
  if (is_swept(program.shape.store)) {
    copy_out<false>(tile, program.staged_output);
  } else {
    run_last_stage<Last, true>(tile, program);
  }
}

template <class Real>
KILNFFT_DEVICE void run_exchange(const ProgramArguments& arguments) {
  const auto& [pass, program] = arguments;
  const auto tile = locate_tile<Real>(pass, block_index(), shape_in<Scope::plain>(program.shape),
                                      {.input = Access::any, .output = Access::any});
  if (program.shape.load == Step::paired) {
    LonePairs<Action::merge, Real>(tile).exchange();
  } else {
    LonePairs<Action::split, Real>(tile).exchange();
  }
}

// Both sides are always staged, which leaves three bodies a radix to serve every part of Rader's
// and Bluestein's algorithms.
template <class Real, class Radices>
KILNFFT_DEVICE void run_convolution(const ProgramArguments& arguments) {
  const auto& [pass, program] = arguments;
  const auto tile = locate_tile<Real>(pass, block_index(), shape_in<Scope::plain>(program.shape),
                                      {.in_columns = InColumns::maybe});
  prefetch_ahead(tile, Moment::start);
  if (has_chirp(program.shape.load)) {
    copy_in<true>(tile, program.staged_input);
  } else {
    copy_in<false>(tile, program.staged_input);
  }
  barrier();
  prefetch_ahead(tile, Moment::after_loading);
  KILNFFT_ROLLED
  for (std::uint32_t i = 0; i < program.inner_count; ++i) {
    const Stage<>& stage = program.inner[i];
    Radices::dispatch(stage.radix, [&](auto constant) {
      constexpr int radix = decltype(constant)::value;
      if (stage.action == Action::descend) {
        descend<radix, Port::shared, Port::shared>(tile, stage);
      } else if (stage.action == Action::pivot) {
        pivot<radix, Port::shared, Port::shared>(tile, stage);
      } else {
        ascend<radix, Port::shared, Port::shared>(tile, stage);
      }
    });
    barrier();
  }
  if (has_chirp(program.shape.store)) {
    copy_out<true>(tile, program.staged_output);
  } else {
    copy_out<false>(tile, program.staged_output);
  }
}

}  // namespace kilnfft::device
