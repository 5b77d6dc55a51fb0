#include "lib/executable.hpp"

#include <algorithm>

#include "lib/lower.hpp"

namespace kilnfft::detail {
namespace {

std::string describe(const Grid& grid, const std::vector<Dimension>& repeats) {
  std::int64_t times = 1;
  for (const Dimension& loop : repeats) times *= loop.length;
  return "    " + grid.kernel->name() + ": " + std::to_string(grid.blocks) + " blocks of " +
         std::to_string(grid.threads) + " threads and " + std::to_string(grid.shared_bytes) +
         " shared bytes" + (times > 1 ? ", " + std::to_string(times) + " times" : "") + "\n";
}

}  // namespace

Executable::Executable(const Problem& problem, const std::vector<Recipe>& recipes, Device& device)
    : problem_(problem),
      device_(device),
      input_span_(detail::input_span(problem)),
      output_span_(detail::output_span(problem)),
      description_(to_string(problem) + "\n") {
  TableBuilder tables(device);
  const std::vector<AxisTask> tasks = axis_tasks(normalised(problem));
  for (std::size_t axis = 0; axis < tasks.size(); ++axis) {
    const Recipe& recipe = recipes.at(axis);
    description_ += "  " + std::to_string(recipe.length) + " = " + to_string(recipe) + "\n";
    for (const Slice& slice : lower(tasks[axis], recipe, device.description())) {
      add_slice(slice, axis > 0, tables);
    }
  }
  description_ += "  workspace: " + std::to_string(workspace_bytes()) + " bytes\n";
  tables_ = std::move(tables).finish();
}

void Executable::add_slice(const Slice& slice, bool reads_output, TableBuilder& tables) {
  const int bytes = element_bytes(problem_.precision);
  BoundSlice bound{.reads_output = reads_output,
                   .source_offset = slice.source_offset * bytes,
                   .target_offset = slice.target_offset * bytes};
  for (const Dimension& loop : slice.repeats) {
    bound.repeats.push_back({loop.length, loop.input_stride * bytes, loop.output_stride * bytes});
  }
  scratch_bytes_ = std::max<std::size_t>(scratch_bytes_, slice.scratch_elements * bytes);
  for (const Launch& launch : slice.launches) {
    device_.prepare(*launch.passes.front().leaf.kernel);
    bound.launches.push_back(bind(launch, device_.description(), tables));
    description_ += describe(bound.launches.back().grid, slice.repeats);
    if (launch.fusion.units > 0) {
      counter_bytes_ =
          std::max(counter_bytes_, device::FusedArguments::counter_bytes(launch.fusion.units));
    }
  }
  slices_.push_back(std::move(bound));
}

void Executable::enqueue(const std::byte* input, std::byte* output, std::byte* workspace,
                         Stream stream) const {
  DeviceMemory pooled;
  if (workspace == nullptr && workspace_bytes() > 0) {
    pooled = device_.allocate_on(stream, workspace_bytes());
    workspace = pooled.get();
  }
  for (const BoundSlice& slice : slices_) {
    repeat(slice, slice.repeats.size(), (slice.reads_output ? output : input) + slice.source_offset,
           output + slice.target_offset, workspace, stream);
  }
}

void Executable::repeat(const BoundSlice& slice, std::size_t loops, const std::byte* source,
                        std::byte* target, std::byte* workspace, Stream stream) const {
  if (loops > 0) {
    const Dimension& loop = slice.repeats[loops - 1];
    for (std::int64_t i = 0; i < loop.length; ++i) {
      repeat(slice, loops - 1, source + i * loop.input_stride, target + i * loop.output_stride,
             workspace, stream);
    }
    return;
  }
  const auto writable = [&](Buffer buffer) {
    return buffer == Buffer::scratch ? workspace : target;
  };
  for (const BoundLaunch& launch : slice.launches) {
    device::FusedArguments arguments = launch.arguments;
    arguments.producer.pass.input =
        launch.reads == Buffer::source ? source : writable(launch.reads);
    arguments.producer.pass.output = writable(launch.between);
    arguments.consumer.pass.input = writable(launch.between);
    arguments.consumer.pass.output = writable(launch.writes);
    if (arguments.units > 0) {
      arguments.counters = reinterpret_cast<std::uint32_t*>(workspace + scratch_bytes_);
      device_.fill(arguments.counters, std::byte{0},
                   device::FusedArguments::counter_bytes(arguments.units), stream);
    }
    device_.launch(launch.grid, &arguments, stream);
  }
}

}  // namespace kilnfft::detail
