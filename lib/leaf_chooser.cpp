#include "lib/leaf_chooser.hpp"

#include <algorithm>

#include "lib/model/number_theory.hpp"
#include "lib/model/search.hpp"
#include "lib/registry.hpp"

namespace kilnfft::detail {
namespace {

// Beyond this many, the next padded lengths only cost more.
constexpr std::size_t padded_candidates = 4;

template <class AnyChoice>
void keep_better(AnyChoice& best, const AnyChoice& other) {
  if (other.microseconds < best.microseconds) best = other;
}

bool has_contiguous_rows(const PassRequest& request) {
  return request.input_stride == 1 && request.output_stride == 1 && !request.traffic.in_columns;
}

// A direct step takes the distance between a butterfly's legs in 32 bits.
bool reaches(const Schedule& schedule, const PassRequest& request) {
  const auto fits = [&](const Side& side, std::int64_t stride, bool is_first_digit) {
    if (is_staged(side.step)) return true;
    const int radix = is_first_digit ? schedule.radices[0] : schedule.radices.back();
    return std::abs(stride) <= INT32_MAX / (schedule.length() / radix);
  };
  return fits(schedule.input, request.input_stride, schedule.flow != Flow::ascend) &&
         fits(schedule.output, request.output_stride, schedule.flow != Flow::descend);
}

Schedule outline_for(Precision precision, const PassRequest& request, Step input, Step output,
                     Flow flow = Flow::descend) {
  return {precision, flow, {request.input, input}, {request.output, output}};
}

std::span<const KernelSpec> from_length(std::span<const KernelSpec> kernels, std::int64_t length) {
  const auto by_length = [](const KernelSpec& kernel) { return kernel.schedule.length(); };
  return {std::ranges::lower_bound(kernels, length, {}, by_length), kernels.end()};
}

}  // namespace

std::span<const KernelSpec> kernels_of(Family family, Precision precision) {
  const auto key = [](const KernelSpec& kernel) {
    return std::pair(kernel.family, kernel.precision);
  };
  return std::ranges::equal_range(registry(), std::pair(family, precision), {}, key);
}

LeafChooser::LeafChooser(Precision precision, const DeviceDescription& device)
    : precision_(precision), model_(device, codelet_instructions()) {}

bool LeafChooser::can_do_directly(std::int64_t length) {
  const Schedule staged = outline_for(precision_, {}, Step::staged, Step::staged);
  return std::ranges::any_of(
      kernels_of(Family::any_transform, precision_),
      [&](const KernelSpec& kernel) { return !radices_for(kernel, staged, length).empty(); });
}

Choice LeafChooser::direct(const PassRequest& request) {
  Choice best;
  if (has_contiguous_rows(request)) {
    for (const KernelSpec& kernel :
         from_length(kernels_of(Family::rows, precision_), request.length)) {
      if (kernel.schedule.length() != request.length) break;
      if (kernel.schedule.input.step == Step::packed && !request.is_packed) continue;
      keep_better(best, fixed(kernel, kernel.schedule, request));
    }
  }
  // A fixed kernel that has the GPU to itself has already beaten the interpreters' schedules.
  if (best.microseconds < never && best.demand.tiles >= model_.device().multiprocessors)
    return best;
  keep_better(best, direct_by_interpreter(request));
  return best;
}

Choice LeafChooser::direct_by_interpreter(const PassRequest& request) {
  Choice best;
  const auto interpret = [&](Step input, Step output) {
    keep_better(best,
                interpreted(Family::any_transform, outline_for(precision_, request, input, output),
                            request.length, request));
  };
  interpret(Step::direct, Step::direct);
  // Staging costs a trip through shared memory, which only a prime radix or a short row repays.
  constexpr int short_row = 256;
  if (best.microseconds == never || (request.length < short_row && request.input == Order::along)) {
    interpret(Step::direct, Step::staged);
    interpret(Step::staged, Step::direct);
    interpret(Step::staged, Step::staged);
  }
  return best;
}

Choice LeafChooser::by_convolution(const PassRequest& request) {
  const std::int64_t n = request.length;
  Choice best;
  if (n > max_tile_points) return best;
  const auto interpret = [&](Step step, std::int64_t length) {
    keep_better(best, interpreted(Family::any_convolution,
                                  outline_for(precision_, request, step, step, Flow::round_trip),
                                  length, request));
  };
  if (n > 2 && is_prime(n)) interpret(Step::rader, n - 1);

  // The catalogue leaves out any padded length that a longer one beats.
  const auto long_enough = from_length(kernels_of(Family::bluestein, precision_), 2 * n);
  Choice bluestein;
  if (has_contiguous_rows(request) && !long_enough.empty()) {
    bluestein = fixed(long_enough.front(), long_enough.front().schedule, request);
  }
  keep_better(best, bluestein);
  if (bluestein.microseconds == never) {
    std::vector<std::int64_t> lengths = smooth_numbers(2 * n, 3 * n, 5);
    lengths.resize(std::min(lengths.size(), padded_candidates));
    for (const std::int64_t length : lengths) interpret(Step::staged_chirp, length);
  }
  return best;
}

FusedChoice LeafChooser::fused(const PassRequest& producer, const PassRequest& consumer,
                               std::int64_t unit_bytes) {
  FusedChoice best;
  const auto pair = [&](const Choice& first, const Choice& second) {
    if (first.microseconds == never || second.microseconds == never) return;
    const double time = model_.fused_microseconds(*first.leaf.kernel, first.leaf.schedule.threads,
                                                  first.demand, second.demand, unit_bytes);
    keep_better(best, {first.leaf, second.leaf, time});
  };
  for (const KernelSpec& kernel : kernels_of(Family::fused, precision_)) {
    if (kernel.schedule.length() == producer.length &&
        kernel.consumer.length() == consumer.length) {
      pair(fixed(kernel, kernel.schedule, producer), fixed(kernel, kernel.consumer, consumer));
    }
  }
  if (best.microseconds < never) return best;

  for (const KernelSpec& kernel : kernels_of(Family::any_fused, precision_)) {
    for (const int threads : {128, 256, 512}) {
      const auto side = [&](const PassRequest& request) {
        Schedule outline = outline_for(precision_, request, Step::direct, Step::direct);
        outline.threads = threads;
        return interpreted_by(kernel, outline, request.length, request);
      };
      pair(side(producer), side(consumer));
    }
  }
  return best;
}

FusedChoice LeafChooser::clustered(std::int64_t length, std::int64_t rows) const {
  FusedChoice best;
  for (const KernelSpec& kernel : kernels_of(Family::cluster, precision_)) {
    const Schedule& producer = kernel.schedule;
    const Schedule& consumer = kernel.consumer;
    if (std::int64_t{producer.length()} * consumer.length() != length) continue;
    keep_better(best, {{&kernel, producer, producer.length()},
                       {&kernel, consumer, consumer.length()},
                       model_.cluster_microseconds(kernel, rows)});
  }
  return best;
}

Choice LeafChooser::interpreted(Family family, const Schedule& outline, std::int64_t length,
                                const PassRequest& request) {
  Choice best;
  for (const KernelSpec& kernel : kernels_of(family, precision_)) {
    keep_better(best, interpreted_by(kernel, outline, length, request));
  }
  return best;
}

Choice LeafChooser::fixed(const KernelSpec& kernel, const Schedule& schedule,
                          const PassRequest& request) const {
  if (!reaches(schedule, request)) return {};
  const Demand demand = model_.demand(kernel, schedule, request.traffic);
  return {{&kernel, schedule, request.length},
          demand,
          model_.microseconds(kernel, schedule.threads, demand)};
}

Choice LeafChooser::interpreted_by(const KernelSpec& kernel, Schedule outline, std::int64_t length,
                                   const PassRequest& request) {
  Choice best;
  for (const Radices& radices : radices_for(kernel, outline, length)) {
    outline.radices = radices;
    for_each_block_shape(
        outline, request.traffic.lanes, kernel.max_threads(),
        [&](const Schedule& each) { keep_better(best, fixed(kernel, each, request)); });
  }
  return best;
}

const std::vector<Radices>& LeafChooser::radices_for(const KernelSpec& kernel,
                                                     const Schedule& outline, std::int64_t length) {
  const auto [entry, is_new] = radices_.try_emplace(
      {&kernel, length, outline.flow, outline.input.step, outline.output.step});
  if (is_new && length <= max_tile_points) {
    entry->second =
        candidate_radices(outline, static_cast<int>(length), kernel.repertoire, Effort::quick);
    std::erase_if(entry->second, [&, schedule = outline](const Radices& radices) mutable {
      schedule.radices = radices;
      const auto does_it_with_less = [&](const KernelSpec& other) {
        return other.registers < kernel.registers && can_run(schedule, other.repertoire);
      };
      // An interpreter has no body that both reads and writes global memory.
      return (radices.size() < 2 && !is_staged(outline.input.step) &&
              !is_staged(outline.output.step)) ||
             std::ranges::any_of(kernels_of(kernel.family, precision_), does_it_with_less);
    });
  }
  return entry->second;
}

}  // namespace kilnfft::detail
