// Runs a convolution's passes with radices that are known only at run time.
#pragma once

#include "codelets/device/convolution.cuh"
#include "codelets/device/interpreter.cuh"

namespace kilnfft::device {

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
  await_l1_prefetches();  // at the kernel's end, this would make ptxas spill
  barrier();
  prefetch_ahead(tile, Moment::after_loading);
  KILNFFT_ROLLED
  for (std::uint32_t i = 0; i < program.inner_count; ++i) {
    const Stage<>& stage = program.inner[same_in_warp(i)];
    Inner::dispatch(stage.radix, [&](auto constant) {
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
  if (program.shape.output.is_chirped()) {
    copy_out<true>(tile, program.staged_output);
  } else {
    copy_out<false>(tile, program.staged_output);
  }
}

}  // namespace kilnfft::device
