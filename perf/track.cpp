#include "perf/track.hpp"

#include "lib/plan/executable.hpp"
#include "lib/problem/arrays.hpp"
#include "perf/statistics.hpp"
#include "perf/workloads/buffers.hpp"

namespace perf {

using namespace kilnfft;
using namespace kilnfft::detail;

// The same bits serve every precision, since no kernel's time depends on its values.
Track::Track() {
  fill_random(input_.get(), buffer_bytes, Precision::f16);
  fill_random(output_.get(), buffer_bytes, Precision::f16);
}

std::optional<double> Track::microseconds(const Problem& problem, const Strategy& strategy,
                                          int repeats) const {
  const Executable plan(validate(problem), strategy, current_device());
  for (const Span span : {workloads::input_buffer(problem), workloads::output_buffer(problem),
                          Span{0, static_cast<std::int64_t>(plan.workspace_bytes())}}) {
    if (span.begin < 0 || span.end > buffer_bytes) return {};
  }
  const std::byte* input = (problem.placement == Placement::in_place ? output_ : input_).get();
  const auto run = [&] { plan.enqueue(input, output_.get(), workspace_.get(), nullptr); };
  run();
  return median_of(repeats, [&] { return cold_microseconds(run); });
}

}  // namespace perf
