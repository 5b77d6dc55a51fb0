#include "lib/executable.hpp"

#include "lib/validate.hpp"

namespace kilnfft::detail {
namespace {

std::string describe(const Grid& grid, std::int64_t times) {
  return "    " + grid.kernel->name() + ": " + std::to_string(grid.blocks) + " blocks of " +
         std::to_string(grid.threads) + " threads and " + std::to_string(grid.shared_bytes) +
         " shared bytes" + (times > 1 ? ", " + std::to_string(times) + " times" : "") + "\n";
}

}  // namespace

Executable::Executable(const Problem& problem, const Strategy& strategy, Device& device,
                       TableBuilder& tables)
    : problem_(problem),
      device_(device),
      input_(input_array(problem)),
      output_(output_array(problem)),
      input_span_(input_.span()),
      output_span_(output_.span()),
      tables_(tables.tables()),
      description_(to_string(problem) + "\n") {
  const Itinerary itinerary = make_itinerary(normalised(problem), strategy, device.description());
  workspace_bytes_ = itinerary.workspace_bytes();
  usual_ = bind_all(itinerary.usual, tables);
  if (!itinerary.unaligned.rounds.empty()) {
    description_ += "  if the real array is not aligned to two elements:\n";
    unaligned_ = bind_all(itinerary.unaligned, tables);
  }
  description_ += "  workspace: " + std::to_string(workspace_bytes()) + " bytes\n";
}

Executable::BoundRoute Executable::bind_all(const Route& route, TableBuilder& tables) {
  BoundRoute all{.workspace = route.workspace};
  for (const auto& [tasks, repetition] : route.rounds) {
    BoundRound bound{.repetition = repetition};
    for (const LoweredTask& task : tasks) {
      description_ +=
          "  " + std::to_string(task.recipe.length) + " = " + to_string(task.recipe) + "\n";
      for (const Slice& slice : task.slices) {
        bound.slices.push_back(bind_slice(task, slice, count_of(repetition.repeats), tables));
      }
    }
    all.rounds.push_back(std::move(bound));
  }
  share_carve_out(grids_of(all), device_.description());
  return all;
}

std::vector<Grid*> Executable::grids_of(BoundRoute& route) {
  std::vector<Grid*> grids;
  for (BoundRound& round : route.rounds) {
    for (BoundSlice& slice : round.slices) {
      for (BoundLaunch& launch : slice.launches) grids.push_back(&launch.grid);
    }
  }
  return grids;
}

Executable::BoundSlice Executable::bind_slice(const LoweredTask& task, const Slice& slice,
                                              std::int64_t rounds, TableBuilder& tables) {
  BoundSlice bound{.source = task.source, .target = task.target, .repetition = slice.repetition};
  for (const Launch& launch : slice.launches) {
    device_.prepare(*launch.passes.front().leaf.kernel);
    bound.launches.push_back(bind(launch, device_.description(), tables));
    description_ +=
        describe(bound.launches.back().grid, rounds * count_of(slice.repetition.repeats));
  }
  return bound;
}

void Executable::enqueue(const std::byte* input, std::byte* output, std::byte* workspace,
                         Stream stream) const {
  DeviceMemory pooled;
  if (workspace == nullptr && workspace_bytes() > 0) {
    pooled = device_.allocate_on(stream, workspace_bytes());
    workspace = pooled.get();
  }
  const auto samples = reinterpret_cast<std::uintptr_t>(input_.is_real ? input : output);
  const bool is_aligned = samples % element_bytes(problem_.precision) == 0;
  const BoundRoute& route = is_aligned || unaligned_.rounds.empty() ? usual_ : unaligned_;
  std::byte* const stash = workspace + route.workspace.scratch;
  for (const BoundRound& round : route.rounds) {
    round.repetition.for_each([&](std::int64_t input_offset, std::int64_t output_offset) {
      // In the order of Home. No pass writes to the input unless it is the output too.
      std::byte* const homes[] = {const_cast<std::byte*>(input) + input_offset,
                                  output + output_offset, stash};
      for (const BoundSlice& slice : round.slices) {
        slice.repetition.for_each([&](std::int64_t source_offset, std::int64_t target_offset) {
          launch_all(slice, homes[static_cast<int>(slice.source)] + source_offset,
                     homes[static_cast<int>(slice.target)] + target_offset, workspace,
                     stash + route.workspace.stash, stream);
        });
      }
    });
  }
}

void Executable::launch_all(const BoundSlice& slice, std::byte* source, std::byte* target,
                            std::byte* scratch, std::byte* counters, Stream stream) const {
  const auto address = [&](Buffer buffer) {
    if (buffer == Buffer::scratch) return scratch;
    return buffer == Buffer::source ? source : target;
  };
  for (const BoundLaunch& launch : slice.launches) {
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
}

}  // namespace kilnfft::detail
