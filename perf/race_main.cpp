// kilnfft-race: times the fixed kernels that a build with -Dcandidates=N has for each length, and
// prints the winners as a catalogue. Every time goes to standard error.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <tuple>

#include "lib/executable.hpp"
#include "lib/model/number_theory.hpp"
#include "lib/registry.hpp"
#include "perf/gpu.hpp"
#include "tests/workloads/exercise.hpp"

namespace {

using namespace kilnfft;
using namespace kilnfft::detail;

constexpr std::int64_t batch_bytes = std::int64_t{512} << 20;
constexpr int repeats = 5;
constexpr int lone_repeats = 51;

struct Track {
  perf::GpuMemory input = perf::gpu_memory(2 * batch_bytes);
  perf::GpuMemory output = perf::gpu_memory(2 * batch_bytes);
  perf::GpuMemory workspace = perf::gpu_memory(batch_bytes);
};

double median_time(const KernelSpec& kernel, const Track& track) {
  const workloads::Exercise exercise = workloads::exercise(kernel);
  std::int64_t members = batch_bytes / input_array(exercise.problem(1)).span().end;
  if (kernel.is_for_lone_transforms())
    members = exercise.is_interleaved ? std::max(kernel.points(), 256) : 1;
  const Problem problem =
      exercise.problem(exercise.is_interleaved ? round_up<std::int64_t>(members, 32) : members);
  TableBuilder tables(current_device());
  const Executable plan(problem, {{exercise.recipe}}, current_device(), tables);
  tables.await();
  std::vector<double> times(kernel.is_for_lone_transforms() ? lone_repeats : repeats);
  for (double& time : times) {
    time = perf::cold_microseconds([&] {
      plan.enqueue(track.input.get(), track.output.get(), track.workspace.get(), nullptr);
    });
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void race() {
  const std::string card = perf::gpu_name();
  const Track track;
  std::map<std::tuple<Family, Precision, Variant, int>, std::pair<double, std::string>> winners;
  for (const Precision precision : {Precision::f32, Precision::f16, Precision::f64}) {
    perf::fill_random(track.input.get(), batch_bytes, precision);
    for (const KernelSpec& kernel : registry()) {
      if (!is_fixed(kernel.family) || workloads::exercise(kernel).precision != precision) continue;
      const std::pair result(median_time(kernel, track), kernel.name());
      fmt::print(stderr, "{} {:.2f}\n", result.second, result.first);
      const std::tuple key(kernel.family, kernel.precision, kernel.variant, kernel.points());
      auto& best = winners.try_emplace(key, result).first->second;
      best = std::min(best, result);
    }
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
