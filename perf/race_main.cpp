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

constexpr int repeats = 5;
constexpr int lone_repeats = 51;

double median_time(const KernelSpec& kernel, const perf::Track& track) {
  const workloads::Exercise exercise = workloads::exercise(kernel);
  std::int64_t members = perf::Track::batch_bytes / input_array(exercise.problem(1)).span().end;
  if (kernel.is_for_lone_transforms())
    members = exercise.is_interleaved() ? std::max(kernel.points(), 256) : 1;
  const Problem problem =
      exercise.problem(exercise.is_interleaved() ? round_up<std::int64_t>(members, 32) : members);
  const DeviceDescription& device = current_device().description();
  const auto launches = traffic_of(validate(problem), {{exercise.recipe}}, device);
  if (predict(launches, *cost_model_for(device)) == never)
    return never;  // it does not fit the card
  return track
      .microseconds(problem, {{exercise.recipe}},
                    kernel.is_for_lone_transforms() ? lone_repeats : repeats)
      .value_or(never);
}

void race() {
  const std::string card = perf::gpu_name();
  const perf::Track track;
  std::map<std::tuple<Family, Precision, Variant, bool, int>, std::pair<double, std::string>>
      winners;
  for (const KernelSpec& kernel : registry()) {
    if (!is_fixed(kernel.family)) continue;
    const std::pair result(median_time(kernel, track), kernel.name());
    fmt::print(stderr, "{} {:.2f}\n", result.second, result.first);
    if (result.first == never) continue;
    const std::tuple key(kernel.family, kernel.precision, kernel.variant, kernel.is_lone,
                         kernel.points());
    auto& best = winners.try_emplace(key, result).first->second;
    best = std::min(best, result);
  }
  fmt::print(
      "# The fastest schedule timed for each length on an {}. kilnfft-race writes such a file.\n",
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
