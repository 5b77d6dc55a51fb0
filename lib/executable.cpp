#include "lib/executable.hpp"

#include <algorithm>

#include "lib/chain.hpp"
#include "lib/lower.hpp"
#include "lib/validate.hpp"

namespace kilnfft::detail {
namespace {

std::string describe(const Grid& grid, std::int64_t times) {
  return "    " + grid.kernel->name() + ": " + std::to_string(grid.blocks) + " blocks of " +
         std::to_string(grid.threads) + " threads and " + std::to_string(grid.shared_bytes) +
         " shared bytes" + (times > 1 ? ", " + std::to_string(times) + " times" : "") + "\n";
}

void grow(std::size_t& bytes, std::int64_t needed) { bytes = std::max<std::size_t>(bytes, needed); }

}  // namespace

Executable::Executable(const Problem& problem, const Strategy& strategy, Device& device)
    : problem_(problem),
      device_(device),
      input_(input_array(problem)),
      output_(output_array(problem)),
      description_(to_string(problem) + "\n") {
  const Problem sound = normalised(problem);
  if (!sound.axes.empty()) {
    TableBuilder tables(device);
    rounds_ = bind_chain(sound, has_pairs(sound), strategy.recipes, tables);
    if (!strategy.unaligned.empty()) {
      description_ += "  if the real array is not aligned to two elements:\n";
      unaligned_rounds_ = bind_chain(sound, false, strategy.unaligned, tables);
    }
    tables_ = std::move(tables).finish();
  }
  description_ += "  workspace: " + std::to_string(workspace_bytes()) + " bytes\n";
}

std::vector<Executable::Round> Executable::bind_chain(const Problem& sound, bool moves_pairs,
                                                      const Recipes& recipes,
                                                      TableBuilder& tables) {
  const bool pairs_apart = std::ranges::count(recipes, Algorithm::exchange, &Recipe::algorithm) > 0;
  const Chain whole(sound, {moves_pairs, pairs_apart});
  const bool is_one_task = recipes.size() == 1;
  std::vector<Round> rounds;
  for (const Part& part :
       is_one_task ? std::vector<Part>{{sound.loops}} : whole.parts(device_.description())) {
    const Chain chain = whole.of_part(part);
    if (!is_one_task) grow(stash_bytes_, chain.stash_bytes());
    Round& round = rounds.emplace_back(Round{
        .repetition = part.repetition.in_bytes(input_.element_bytes(), output_.element_bytes())});
    std::size_t step = 0;
    for (const Recipe& recipe : recipes) {
      add_task(chain.task(step, recipe.steps()), recipe, round, tables);
      step += recipe.steps();
    }
  }
  return rounds;
}

void Executable::add_task(const Task& task, const Recipe& recipe, Round& round,
                          TableBuilder& tables) {
  description_ += "  " + std::to_string(recipe.length) + " = " + to_string(recipe) + "\n";
  for (const Slice& slice : lower(task, recipe, device_.description())) {
    BoundSlice bound{.source = task.source, .target = task.target, .repetition = slice.repetition};
    grow(scratch_bytes_, slice.scratch_elements * element_bytes(task.precision));
    for (const Launch& launch : slice.launches) {
      device_.prepare(*launch.passes.front().leaf.kernel);
      bound.launches.push_back(bind(launch, device_.description(), tables));
      description_ += describe(bound.launches.back().grid, count_of(round.repetition.repeats) *
                                                               count_of(slice.repetition.repeats));
      if (const std::int64_t units = launch.fusion.units; units > 0) {
        counter_bytes_ = std::max(counter_bytes_, device::FusedArguments::counter_bytes(units));
      }
    }
    round.slices.push_back(std::move(bound));
  }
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
  for (const Round& round : is_aligned || unaligned_rounds_.empty() ? rounds_ : unaligned_rounds_) {
    round.repetition.for_each([&](std::int64_t input_offset, std::int64_t output_offset) {
      // In the order of Home. No pass writes to the input unless it is the output too.
      std::byte* const homes[] = {const_cast<std::byte*>(input) + input_offset,
                                  output + output_offset, workspace + scratch_bytes_};
      for (const BoundSlice& slice : round.slices) {
        slice.repetition.for_each([&](std::int64_t source_offset, std::int64_t target_offset) {
          launch_all(slice, homes[static_cast<int>(slice.source)] + source_offset,
                     homes[static_cast<int>(slice.target)] + target_offset, workspace, stream);
        });
      }
    });
  }
}

void Executable::launch_all(const BoundSlice& slice, std::byte* source, std::byte* target,
                            std::byte* workspace, Stream stream) const {
  const auto address = [&](Buffer buffer) {
    if (buffer == Buffer::scratch) return workspace;
    return buffer == Buffer::source ? source : target;
  };
  for (const BoundLaunch& launch : slice.launches) {
    device::FusedArguments arguments = launch.arguments;
    arguments.producer.pass.input = address(launch.reads);
    arguments.producer.pass.output = address(launch.between);
    arguments.consumer.pass.input = address(launch.between);
    arguments.consumer.pass.output = address(launch.writes);
    if (arguments.units > 0) {
      arguments.counters =
          reinterpret_cast<std::uint32_t*>(workspace + scratch_bytes_ + stash_bytes_);
      device_.fill(arguments.counters, std::byte{0},
                   device::FusedArguments::counter_bytes(arguments.units), stream);
    }
    device_.launch(launch.grid, &arguments, stream);
  }
}

}  // namespace kilnfft::detail
