// kilnfft-race: times the fixed kernels that a build with -Dcandidates=N has for each length, and
// prints the winners as a catalogue. Every time goes to standard error.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <tuple>

#include "lib/gpu/cost_models.hpp"
#include "lib/gpu/device.hpp"
#include "lib/gpu/registry.hpp"
#include "lib/model/kernel/number_theory.hpp"
#include "lib/plan/planner.hpp"
#include "lib/problem/arrays.hpp"
#include "lib/problem/validate.hpp"
#include "perf/track.hpp"
#include "perf/workloads/exercise.hpp"

namespace {

using namespace kilnfft;
using namespace kilnfft::detail;

constexpr int repeats = 3;

// That of one transform, if it is made for that, and else of a large batch weighed with a small
// one.
double time_of(const KernelSpec& kernel, const perf::Track& track) {
  const workloads::Exercise exercise = workloads::exercise(kernel);
  const Strategy strategy = exercise.strategy();
  const auto with_members = [&](std::int64_t members) {
    return exercise.problem(exercise.is_interleaved() ? round_up<std::int64_t>(members, 32)
                                                      : members);
  };
  const std::int64_t member_bytes = input_array(exercise.problem(1)).span().end;
  const Problem large = with_members(perf::Track::batch_bytes / member_bytes);
  const DeviceDescription& device = current_device().description();
  if (predict(traffic_of(validate(large), strategy, device), *cost_model_for(device)) == never)
    return never;  // it does not fit the card

  const auto in_a_loop = [&](std::int64_t members) {
    return track.warm_microseconds(with_members(members), strategy, repeats).value_or(never);
  };
  if (kernel.is_for_lone_transforms())
    return in_a_loop(exercise.is_interleaved() ? std::max(kernel.points(), 256) : 1);
  return weighed_time(track.microseconds(large, strategy, repeats).value_or(never),
                      in_a_loop(ceil_div(small_batch_bytes, member_bytes)));
}

void race() {
  const std::string card = perf::gpu_name();
  const perf::Track track;
  std::map<std::tuple<Family, Precision, Variant, bool, int, KernelSpec::Lengths>,
           std::pair<double, std::string>>
      winners;
  for (const KernelSpec& kernel : registry()) {
    if (!is_fixed(kernel.family)) continue;
    const std::pair result(time_of(kernel, track), kernel.name());
    fmt::print(stderr, "{} {:.2f}\n", result.second, result.first);
    if (result.first == never) continue;
    const std::tuple key(kernel.family, kernel.precision, kernel.variant, kernel.is_lone,
                         kernel.points(), kernel.lengths());
    auto& best = winners.try_emplace(key, result).first->second;
    best = std::min(best, result);
  }
  fmt::print(
      "# The best schedule timed for each length on an {}. kilnfft-race writes such a file.\n",
      card);
  for (const auto& [key, winner] : winners) fmt::print("pin {}\n", winner.second);
}

}  // namespace

int main(int argc, char** /*argv*/) {
  try {
    if (argc > 1) throw std::invalid_argument("it takes no arguments; see docs/catalogue.md");
    race();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kilnfft-race: %s\n", error.what());
    return 2;
  }
}
