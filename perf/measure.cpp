#include "perf/measure.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <span>
#include <stdexcept>
#include <vector>

#include "kilnfft/kilnfft.hpp"
#include "lib/gpu/cost_models.hpp"
#include "lib/plan/executable.hpp"
#include "lib/plan/planner.hpp"
#include "lib/problem/arrays.hpp"
#include "lib/problem/validate.hpp"
#include "perf/contender.hpp"
#include "perf/gpu.hpp"
#include "perf/statistics.hpp"
#include "perf/workloads/buffers.hpp"
#include "perf/workloads/runners_up.hpp"

namespace perf {
namespace {

using kilnfft::Problem;
using kilnfft::Stream;
using kilnfft::detail::CostModel;
using kilnfft::detail::Span;
using kilnfft::detail::Warmth;

constexpr int warm_ups = 2;

// One side of the problem, in an allocation of its own.
struct Array {
  Array(Span span, std::int64_t shift)
      : origin(shift - span.begin), bytes(origin + span.end), memory(gpu_memory(bytes)) {}

  [[nodiscard]] std::byte* data() const { return memory.get() + origin; }

  std::int64_t origin;
  std::size_t bytes;
  GpuMemory memory;
};

// The data that every library works on. What a run may overwrite is restored before each one.
class Arena {
 public:
  explicit Arena(const workloads::Workload& workload)
      : precision_(workload.problem.precision),
        is_in_place_(workload.problem.placement == kilnfft::Placement::in_place),
        input_(workloads::input_buffer(workload.problem), bytes_of(workload.input_offset)),
        output_(workloads::output_buffer(workload.problem),
                bytes_of(is_in_place_ ? workload.input_offset : workload.output_offset)),
        reference_(gpu_memory(output_.bytes)) {
    fill_random(input_.memory.get(), input_.bytes, precision_);
    if (workload.problem.kind == kilnfft::Kind::complex_to_real) make_hermitian(workload.problem);
    if (is_in_place_ || workload.problem.kind == kilnfft::Kind::complex_to_real) {
      original_ = gpu_memory(input_.bytes);
      gpu_copy(original_.get(), input_.memory.get(), input_.bytes);
    }
  }

  [[nodiscard]] double time_cold(const Transform& transform) const {
    restore();
    return cold_microseconds([&] { run(transform); });
  }

  [[nodiscard]] double time_warm(const Transform& transform, int replays) const {
    restore();
    return warm_microseconds([&](Stream stream) { run(transform, stream); }, replays);
  }

  [[nodiscard]] Transform copy() const {
    return [this](std::byte*, std::byte*, Stream stream) {
      gpu_copy(output_.memory.get(), input_.memory.get(), std::min(input_.bytes, output_.bytes),
               stream);
    };
  }

  void take_as_reference(const Transform& transform) const {
    gpu_copy(reference_.get(), fresh_result(transform), output_.bytes);
  }

  [[nodiscard]] double difference(const Transform& transform) const {
    return relative_difference(reference_.get(), fresh_result(transform), output_.bytes,
                               precision_);
  }

 private:
  [[nodiscard]] std::int64_t bytes_of(std::int64_t scalars) const {
    return scalars * kilnfft::detail::element_bytes(precision_) / 2;
  }

  // Other libraries give other results unless the bins are those of a real signal.
  void make_hermitian(Problem problem) {
    problem = problem.with(kilnfft::Normalisation::ortho);
    problem.kind = kilnfft::Kind::real_to_complex;
    for (auto* dimensions : {&problem.axes, &problem.loops}) {
      for (kilnfft::Dimension& each : *dimensions) std::swap(each.input_stride, each.output_stride);
    }
    if (is_in_place_) to_bins_.emplace(problem);
    problem.placement = kilnfft::Placement::out_of_place;
    fill_random(output_.memory.get(), output_.bytes, precision_);
    kilnfft::Plan(problem).execute(output_.data(), input_.data());
  }

  void restore() const {
    if (!original_) return;
    gpu_copy((is_in_place_ ? output_ : input_).memory.get(), original_.get(), input_.bytes);
  }

  void run(const Transform& transform, Stream stream = nullptr) const {
    transform((is_in_place_ ? output_ : input_).data(), output_.data(), stream);
  }

  [[nodiscard]] const std::byte* fresh_result(const Transform& transform) const {
    gpu_clear(output_.memory.get(), output_.bytes);
    restore();
    run(transform);
    if (to_bins_) to_bins_->execute(output_.data(), output_.data());
    return output_.memory.get();
  }

  kilnfft::Precision precision_;
  bool is_in_place_;
  Array input_;
  Array output_;
  // The padding of real rows in place holds junk, so they are compared by their bins.
  std::optional<kilnfft::Plan> to_bins_;
  GpuMemory reference_;
  GpuMemory original_{nullptr, nullptr};
};

struct Entrant {
  Transform transform;
  Timing timing;
  std::vector<double> times;
};

template <class Work>
double milliseconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

template <class Planner>
Entrant enter(Planner plan) {
  Entrant entrant;
  entrant.timing.planning_milliseconds = milliseconds_of([&] { entrant.transform = plan(); });
  return entrant;
}

// In turns, so that a drifting clock treats them all alike.
void time_cold(std::span<Entrant* const> entrants, const Arena& arena, int repeats, bool is_short) {
  for (int round = -warm_ups; round < repeats; ++round) {
    for (Entrant* entrant : entrants) {
      // A run that is not counted wins back the instruction cache from the other libraries.
      if (is_short) (void)arena.time_cold(entrant->transform);
      const double time = arena.time_cold(entrant->transform);
      if (round >= 0) entrant->times.push_back(time);
    }
  }
}

double median(const Entrant& entrant) { return quantile(entrant.times, 0.5); }

// The arena's reference must be the chosen plan's result.
void time_candidates(const Problem& problem, const CostModel& model, const Arena& arena,
                     const Method& method, int cold_repeats, Measurement& result) {
  using namespace kilnfft::detail;
  std::vector<double> times;
  for (const Strategy& strategy :
       workloads::best_strategies(validate(problem), model, method.candidates)) {
    const Executable plan(validate(problem), strategy, current_device());
    const GpuMemory workspace = gpu_memory(plan.workspace_bytes());
    const Transform transform = [&](std::byte* input, std::byte* output, Stream stream) {
      plan.enqueue(input, output, workspace.get(), stream);
    };
    const double difference = arena.difference(transform);
    if (std::isnan(difference) || difference > result.candidates_difference) {
      result.candidates_difference = difference;
    }
    times.push_back(method.is_warm
                        ? arena.time_warm(transform, method.repeats)
                        : median_of(cold_repeats, [&] { return arena.time_cold(transform); }));
  }
  result.behind_fastest = times.front() / std::ranges::min(times);
}

std::optional<Timing> timing_of(const Entrant& entrant, const Arena& arena) {
  if (!entrant.transform) return {};
  return Timing{median(entrant), entrant.timing.planning_milliseconds,
                arena.difference(entrant.transform)};
}

}  // namespace

Measurement measure(const workloads::Workload& workload, const Method& method) {
  const Problem& problem = workload.problem;
  const auto sound = kilnfft::detail::validate(problem);
  if (sound.axes.empty()) {
    throw std::invalid_argument("its batch is empty, so there is nothing to time");
  }
  const auto model = cost_model_for(kilnfft::detail::current_device().description());
  kilnfft::detail::Strategy chosen;
  // The planner remembers nothing from one choice to the next.
  const double choosing = median_of(
      3, [&] { return milliseconds_of([&] { chosen = choose_strategy(sound, *model); }); });
  const double predicted = predict(
      traffic_of(sound, chosen, model->device, method.is_warm ? Warmth::warm : Warmth::cold),
      *model);
  const Arena arena(workload);
  std::optional<kilnfft::Plan> plan;
  GpuMemory workspace = gpu_memory(0);
  // Planning is timed with no table at hand, and until its tables are built.
  kilnfft::detail::Device& device = kilnfft::detail::current_device();
  device.caches().empty();
  Entrant ours = enter([&]() -> Transform {
    plan.emplace(problem);
    device.synchronise(device.caches().get<kilnfft::detail::TableCache>().stream());
    return [&, made = *plan](std::byte* input, std::byte* output, Stream stream) {
      made.execute(input, output, {workspace.get(), made.workspace_bytes()}, stream);
    };
  });
  const std::size_t workspace_bytes = plan ? plan->workspace_bytes() : 0;
  workspace = gpu_memory(workspace_bytes);
  Entrant cufft = enter([&] { return plan_cufft(problem); });
  const auto enter_vkfft = [&](bool uses_tables) {
    return method.times_vkfft ? enter([&] { return plan_vkfft(problem, uses_tables); }) : Entrant{};
  };
  Entrant computing = enter_vkfft(false);
  Entrant looking_up = enter_vkfft(true);

  const bool is_single = std::ranges::all_of(
      problem.loops, [](const kilnfft::Dimension& loop) { return loop.length == 1; });
  const bool is_short = predicted < method.short_microseconds;
  const int repeats =
      is_single || is_short ? std::max(method.short_repeats, method.repeats) : method.repeats;
  Entrant copy{arena.copy()};
  std::vector entrants{&ours, &cufft, &computing, &looking_up, &copy};
  std::erase_if(entrants, [](const Entrant* entrant) { return !entrant->transform; });
  if (method.is_warm) {
    for (Entrant* entrant : entrants)
      entrant->times = {arena.time_warm(entrant->transform, method.repeats)};
  } else {
    time_cold(entrants, arena, repeats, is_short);
  }

  arena.take_as_reference(ours.transform);
  Measurement result{.kilnfft = {median(ours), ours.timing.planning_milliseconds},
                     .cufft = timing_of(cufft, arena),
                     .vkfft = timing_of(computing, arena),
                     .copy_microseconds = median(copy),
                     .workspace_bytes = workspace_bytes,
                     .predicted_microseconds = predicted,
                     .choosing_milliseconds = choosing};
  const std::optional<Timing> other = timing_of(looking_up, arena);
  if (other && (!result.vkfft || other->microseconds < result.vkfft->microseconds)) {
    result.vkfft = other;
  }
  if (method.candidates > 1) time_candidates(problem, *model, arena, method, repeats, result);
  return result;
}

}  // namespace perf
