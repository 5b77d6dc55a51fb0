#include "lib/plan/executable.hpp"

#include <algorithm>
#include <span>

#include "lib/gpu/workspace_pool.hpp"
#include "lib/problem/validate.hpp"

namespace kilnfft::detail {
namespace {

std::vector<const Launch*> launches_of(const Itinerary& itinerary) {
  std::vector<const Launch*> launches;
  for (const Round& round : itinerary.rounds) {
    for (const LoweredTask& task : round.tasks) {
      for (const Slice& slice : task.slices) {
        for (const Launch& launch : slice.launches) launches.push_back(&launch);
      }
    }
  }
  return launches;
}

std::string describe_task(const LoweredTask& task, std::int64_t rounds) {
  std::string text =
      "  " + std::to_string(task.recipe.length) + " = " + to_string(task.recipe) + "\n";
  for (const Slice& slice : task.slices) {
    const std::int64_t times = rounds * count_of(slice.repetition.repeats);
    for (const Launch& launch : slice.launches) {
      const Leaf& leaf = launch.passes.front().leaf;
      text += "    " + leaf.kernel->name() + ": " + std::to_string(launch.blocks()) +
              " blocks of " + std::to_string(leaf.schedule.threads) + " threads" +
              (times > 1 ? ", " + std::to_string(times) + " times" : "") + "\n";
    }
  }
  return text;
}

}  // namespace

Executable::Executable(const Problem& problem, const Strategy& strategy, Device& device)
    : device_(device),
      itinerary_(make_itinerary(normalised(problem), strategy, device.description())) {}

const Executable::Bound& Executable::bound() const {
  if (is_bound_) return bound_;
  const std::vector<const Launch*> launches = launches_of(itinerary_);
  for (const Launch* launch : launches) device_.prepare(*launch->passes.front().leaf.kernel);
  device_.caches().trim();
  // Left idle, so that a run finds its counters even if memory has filled up by then.
  if (itinerary_.counter_bytes > 0)
    device_.caches().get<WorkspacePool>().reserve(itinerary_.counter_bytes);

  TableBuilder tables(device_);
  if (is_bound_) return bound_;  // by the thread that had the last builder
  std::vector<BoundLaunch> all;
  all.reserve(launches.size());
  for (const Launch* launch : launches) all.push_back(bind(*launch, device_.description(), tables));
  share_carve_out(all, device_.description());
  bound_ = {std::move(all), std::move(tables).finish()};
  is_bound_ = true;
  return bound_;
}

bool Executable::can_run_on(Stream stream) const {
  return std::ranges::all_of(bound().launches, [&](const BoundLaunch& launch) {
    return device_.can_launch(launch.grid, stream);
  });
}

void Executable::enqueue(const std::byte* input, std::byte* output, std::byte* workspace,
                         Stream stream) const {
  bound().tables->use_on(stream);
  const std::size_t lacking = workspace == nullptr ? workspace_bytes() : 0;
  Loan loan;
  if (const std::size_t bytes = lacking + itinerary_.counter_bytes; bytes > 0)
    loan = device_.caches().get<WorkspacePool>().borrow(bytes, stream);
  if (workspace == nullptr) workspace = loan.get();

  const BoundLaunch* first_of_round = bound_.launches.data();
  for (const Round& round : itinerary_.rounds) {
    const BoundLaunch* next = first_of_round;
    round.repetition.for_each([&](std::int64_t input_offset, std::int64_t output_offset) {
      // In the order of Home. No pass writes to the input unless it is the output too.
      std::byte* const homes[] = {const_cast<std::byte*>(input) + input_offset,
                                  output + output_offset, workspace + itinerary_.scratch_bytes};
      next = first_of_round;
      for (const LoweredTask& task : round.tasks) {
        for (const Slice& slice : task.slices) {
          const std::span launches(next, slice.launches.size());
          next += launches.size();
          slice.repetition.for_each([&](std::int64_t source_offset, std::int64_t target_offset) {
            for (const BoundLaunch& each : launches) {
              launch(each, homes[static_cast<int>(task.source)] + source_offset,
                     homes[static_cast<int>(task.target)] + target_offset, workspace,
                     loan.get() + lacking, stream);
            }
          });
        }
      }
    });
    first_of_round = next;
  }
}

void Executable::launch(const BoundLaunch& launch, std::byte* source, std::byte* target,
                        std::byte* scratch, std::byte* counters, Stream stream) const {
  const auto address = [&](Buffer buffer) {
    if (buffer == Buffer::scratch) return scratch;
    return buffer == Buffer::source ? source : target;
  };
  device::FusedArguments arguments = launch.arguments;
  arguments.producer.pass.input = address(launch.reads);
  arguments.producer.pass.output = address(launch.between);
  arguments.consumer.pass.input = address(launch.between);
  arguments.consumer.pass.output = address(launch.writes);
  if (arguments.units > 0) {
    arguments.counters = reinterpret_cast<std::uint32_t*>(counters);
    device_.fill(arguments.counters, std::byte{0},
                 device::FusedArguments::counter_bytes(arguments.units), stream);
  }
  device_.launch(launch.grid, &arguments, stream);
}

std::string Executable::describe() const {
  std::string text;
  for (const Round& round : itinerary_.rounds) {
    for (const LoweredTask& task : round.tasks)
      text += describe_task(task, count_of(round.repetition.repeats));
  }
  return text;
}

}  // namespace kilnfft::detail
