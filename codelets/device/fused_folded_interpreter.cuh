// Runs the two passes of a long real transform through L2, with radices that are known only at run
// time.
#pragma once

#include "codelets/device/folded_interpreter.cuh"
#include "codelets/device/fused.cuh"

namespace kilnfft::device {

template <class Real, Scope scope, class First, class Inner, class Last>
KILNFFT_DEVICE void run_fused_real(const FusedArguments& fused) {
  constexpr Traits producing = scope == Scope::r2c ? folded_traits<scope> : reflecting_traits;
  constexpr Traits consuming = scope == Scope::r2c ? reflecting_traits : folded_traits<scope>;
  const Turn turn(fused);
  if (turn.produces()) {
    const Program& program = fused.producer.program;
    run_real_pass<scope, First, Inner, Last>(turn.producer_tile<Real, producing>(program.shape),
                                             program, [&] { turn.await_free_slot(); });
    turn.finish_producing();
  } else if (turn.consumes()) {
    const Program& program = fused.consumer.program;
    run_real_pass<scope, First, Inner, Last>(turn.consumer_tile<Real, consuming>(program.shape),
                                             program, [] {});
    turn.finish_consuming();
  }
}

}  // namespace kilnfft::device
