// Runs two passes through L2 with radices that are known only at run time.
#pragma once

#include "codelets/device/fused.cuh"
#include "codelets/device/interpreter.cuh"

namespace kilnfft::device {

template <Scope scope, class First, class Inner, class Real, Traits traits>
KILNFFT_INLINE void all_but_last_stage(const Tile<Real, traits>& tile, const Program& program) {
  run_first_stage<First, scope == Scope::general>(tile, program);
  barrier();
  run_inner_stages<Inner>(tile, program);
}

template <class Real, Scope scope, class First, class Inner, class Last>
KILNFFT_DEVICE void run_fused(const FusedArguments& fused) {
  constexpr Traits any = traits_in<scope>;
  constexpr Traits writing_plain{
      .in_columns = any.in_columns, .input = any.input, .lanes = any.lanes};
  constexpr Traits reading_plain{
      .in_columns = any.in_columns, .output = any.output, .lanes = any.lanes};
  const Turn turn(fused);
  if (turn.produces()) {
    const Program& program = fused.producer.program;
    const auto tile = turn.producer_tile<Real, writing_plain>(program.shape);
    all_but_last_stage<scope, First, Inner>(tile, program);
    turn.await_free_slot();
    run_last_stage<Last, scope == Scope::general>(tile, program);
    turn.finish_producing();
  } else if (turn.consumes()) {
    const Program& program = fused.consumer.program;
    const auto tile = turn.consumer_tile<Real, reading_plain>(program.shape);
    all_but_last_stage<scope, First, Inner>(tile, program);
    run_last_stage<Last, scope == Scope::general>(tile, program);
    turn.finish_consuming();
  }
}

}  // namespace kilnfft::device
