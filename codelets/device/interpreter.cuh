// Runs programs whose radices are known only at run time.
#pragma once

#include <type_traits>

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

template <class Radices, Port from, Port to, class Real>
KILNFFT_INLINE void descend_any(const Tile<Real>& tile, const Stage<>& stage) {
  Radices::dispatch(stage.radix,
                    [&](auto radix) { descend<decltype(radix)::value, from, to>(tile, stage); });
}

template <class Radices, class Real>
KILNFFT_INLINE void descend_inner(const Tile<Real>& tile, const Program& program) {
  KILNFFT_ROLLED
  for (std::uint32_t i = 0; i < program.inner_count; ++i) {
    descend_any<Radices, Port::shared, Port::shared>(tile, program.inner[i]);
    barrier();
  }
}

template <class Real, class First, class Inner, class Last>
KILNFFT_DEVICE void run_transform(const ProgramArguments& arguments) {
  const auto& [pass, program] = arguments;
  const auto tile =
      locate_tile<Real>(pass, block_index(), program.shape, {.may_be_in_columns = true});
  prefetch_ahead(tile, Moment::start);
  if (is_staged(program.shape.load)) {
    copy_in<false>(tile, program.staged_input, pass.input_positions);
  } else {
    descend_any<First, Port::global, Port::shared>(tile, program.first);
  }
  barrier();
  prefetch_ahead(tile, Moment::after_loading);
  descend_inner<Inner>(tile, program);
  if (is_staged(program.shape.store)) {
    copy_out<false>(tile, program.staged_output, pass.output_positions);
  } else {
    descend_any<Last, Port::shared, Port::global>(tile, program.last);
  }
}

// Both sides are always staged, which leaves three bodies a radix to serve every part of Rader's
// and Bluestein's algorithms.
template <class Real, class Radices>
KILNFFT_DEVICE void run_convolution(const ProgramArguments& arguments) {
  const auto& [pass, program] = arguments;
  const auto tile =
      locate_tile<Real>(pass, block_index(), program.shape, {.may_be_in_columns = true});
  prefetch_ahead(tile, Moment::start);
  if (has_chirp(program.shape.load)) {
    copy_in<true>(tile, program.staged_input, pass.input_positions);
  } else {
    copy_in<false>(tile, program.staged_input, pass.input_positions);
  }
  barrier();
  prefetch_ahead(tile, Moment::after_loading);
  KILNFFT_ROLLED
  for (std::uint32_t i = 0; i < program.inner_count; ++i) {
    const Stage<>& stage = program.inner[i];
    Radices::dispatch(stage.radix, [&](auto constant) {
      constexpr int radix = decltype(constant)::value;
      switch (stage.action) {
        case Action::descend: descend<radix, Port::shared, Port::shared>(tile, stage); break;
        case Action::pivot: pivot<radix, Port::shared, Port::shared>(tile, stage); break;
        case Action::ascend: ascend<radix, Port::shared, Port::shared>(tile, stage); break;
      }
    });
    barrier();
  }
  if (has_chirp(program.shape.store)) {
    copy_out<true>(tile, program.staged_output, pass.output_positions);
  } else {
    copy_out<false>(tile, program.staged_output, pass.output_positions);
  }
}

}  // namespace kilnfft::device
