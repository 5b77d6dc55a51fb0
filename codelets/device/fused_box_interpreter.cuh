// Runs two boxes through L2 with radices that are known only at run time.
#pragma once

#include "codelets/device/box_interpreter.cuh"
#include "codelets/device/fused.cuh"

namespace kilnfft::device {

// Both passes run the same code until they store, which spares the instruction cache.
template <class Real, Scope scope, class First, class Inner, class Last>
KILNFFT_DEVICE void run_fused_box(const FusedArguments& fused) {
  const Turn turn(fused);
  if (!turn.produces() && !turn.consumes()) return;
  const ProgramArguments& own = turn.consumes() ? fused.consumer : fused.producer;
  const auto tile = turn.tile<Real, box_traits<scope>>(own.pass, own.box.shape);
  load_box<First>(tile, own.box);
  run_inner_stages<Inner>(tile, own.box);
  if (turn.consumes()) {
    store_box<Last>(tile.template retyped<box_traits<scope>.passing(true, true)>(), own.box);
    turn.finish_consuming();
  } else {
    turn.await_free_slot();
    store_box<Last>(tile.template as<Access::plain, Lanes::box>(), own.box);
    turn.finish_producing();
  }
}

}  // namespace kilnfft::device
