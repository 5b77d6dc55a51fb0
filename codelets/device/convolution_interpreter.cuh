// Runs a convolution's passes with radices that are known only at run time.
#pragma once

#include "codelets/device/convolution.cuh"
#include "codelets/device/interpreter.cuh"

namespace kilnfft::device {

template <class Radices, class Real, Traits traits>
KILNFFT_INLINE void run_convolution_stage(const Tile<Real, traits>& tile, const Stage<>& stage) {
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

// Each precision has the form of loop in which ptxas reads the stage uniformly, and does not spill.
template <class Radices, class Real, Traits traits>
KILNFFT_INLINE void run_convolution_stages(const Tile<Real, traits>& tile, const Program& program) {
  if constexpr (is_f32<Real>) {
    KILNFFT_ROLLED
    for (std::uint32_t i = 0; i < program.inner_count; ++i)
      run_convolution_stage<Radices>(tile, program.inner[same_in_warp(i)]);
  } else {
    KILNFFT_ROLLED
    for (const Stage<>* stage = program.inner; stage != program.inner + program.inner_count;
         ++stage)
      run_convolution_stage<Radices>(tile, *stage);
  }
}

// Both sides are always staged, which leaves three bodies a radix to serve every part of Rader's
// and Bluestein's algorithms.
template <class Real, Scope scope, class First, class Inner, class Last>
KILNFFT_DEVICE void run_convolution(const ProgramArguments& arguments) {
  const PassArguments& pass = arguments.pass;
  const Program& program = arguments.program;
  const auto tile = locate_tile<Real, traits_in<scope>>(pass, block_index(), program.shape);
  prefetch_ahead(tile, Moment::start);
  if (program.shape.input.is_chirped()) {
    copy_in<true>(tile, program.staged_input);
  } else {
    copy_in<false>(tile, program.staged_input);
  }
  barrier();
  prefetch_ahead(tile, Moment::after_loading);
  run_convolution_stages<Inner>(tile, program);
  if (program.shape.output.is_chirped()) {
    copy_out<true>(tile, program.staged_output);
  } else {
    copy_out<false>(tile, program.staged_output);
  }
}

}  // namespace kilnfft::device
