#include "lib/leaf_chooser.hpp"

#include <algorithm>

#include "lib/model/occupancy.hpp"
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
  const auto fits = [](const Schedule& axis, Step step, std::int64_t stride, bool is_first_digit) {
    if (is_staged(step)) return true;
    const int radix = is_first_digit ? axis.radices[0] : axis.radices.back();
    return std::abs(stride) <= INT32_MAX / (axis.length() / radix);
  };
  // No leg is further from the next than the ends of the tile are.
  const std::int64_t widest =
      std::max(std::abs(request.input_stride), std::abs(request.output_stride));
  if (widest <= INT32_MAX / max_tile_points) return true;
  const AxisSchedules axes = axis_schedules(schedule);
  const Schedule& first = axes[0];
  const Schedule& last = axes.back();
  return fits(first, first.input.step, request.input_stride, schedule.flow != Flow::ascend) &&
         fits(last, last.output.step, request.output_stride, schedule.flow != Flow::descend);
}

// Whether a fixed kernel's schedule does the pass, formats and column twiddles aside.
bool matches(const Schedule& schedule, const PassRequest& request) {
  const bool has_rows =
      schedule.input.order == Order::along && schedule.output.order == Order::along;
  return schedule.length() == request.length && schedule.arrangement == request.arrangement &&
         schedule.input.order == request.input.order &&
         schedule.output.order == request.output.order &&
         schedule.merges() == is_paired(request.input.step) &&
         schedule.splits() == is_paired(request.output.step) &&
         (!schedule.is_packed() || request.is_packed) &&
         (!has_rows || has_contiguous_rows(request)) &&
         (!schedule.is_box() ||
          std::ranges::equal(axis_schedules(schedule), request.box, {}, &Schedule::length));
}

Family fixed_family(const PassRequest& request) {
  if (!request.box.empty()) return request.box.size() == 2 ? Family::plane : Family::volume;
  if (request.traffic.in_columns) return Family::opening;
  return request.input.order == Order::along ? Family::rows : Family::columns;
}

// The request's schedule, short of its radices and block. A paired side keeps its step.
Schedule outline_for(Precision precision, const PassRequest& request, Step input, Step output,
                     Flow flow = Flow::descend) {
  Schedule outline{precision, flow, request.input, request.output};
  if (!outline.merges()) outline.input.step = input;
  if (!outline.splits()) outline.output.step = output;
  outline.arrangement = request.arrangement;
  for (int axis = 0; axis < request.box.size(); ++axis) outline.axis_digits.push_back(0);
  return outline;
}

// The least that an interpreter must be to run the outline.
Variant variant_for(const Schedule& outline, const Traffic& traffic) {
  const bool is_plain = outline.arrangement == Arrangement::even &&
                        (is_staged(outline.input.step) || traffic.input_format.is_plain()) &&
                        (is_staged(outline.output.step) || traffic.output_format.is_plain());
  return is_plain ? Variant::plain : Variant::general;
}

std::span<const KernelSpec> from_points(std::span<const KernelSpec> kernels, std::int64_t points) {
  return {std::ranges::lower_bound(kernels, points, {}, &KernelSpec::points), kernels.end()};
}

std::span<const KernelSpec> with_points(std::span<const KernelSpec> kernels, std::int64_t points) {
  return std::ranges::equal_range(kernels, points, {}, &KernelSpec::points);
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
  const Family family = fixed_family(request);
  const Traffic& traffic = request.traffic;
  Choice general;
  for (const KernelSpec& kernel : with_points(kernels_of(family, precision_), request.length)) {
    if (matches(kernel.schedule, request) &&
        kernel.converts(traffic.input_format, traffic.output_format)) {
      keep_better(kernel.variant == Variant::general ? general : best,
                  fixed(kernel, kernel.schedule, request));
    }
  }
  // The model overrates a general kernel's rows: on plain data they take up to a fifth longer.
  if (family != Family::rows || best.microseconds == never) keep_better(best, general);
  // A fixed kernel that has the GPU to itself has already beaten the interpreters' schedules,
  // unless its tiles' width matters.
  const bool is_settled = family != Family::columns && family != Family::opening;
  if (is_settled && best.microseconds < never && best.demand.tiles >= device().multiprocessors) {
    return best;
  }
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
  if (request.arrangement != Arrangement::even) return best;
  // Staging costs a trip through shared memory, which only a prime radix or a short row repays.
  constexpr int short_row = 256;
  if (best.microseconds == never ||
      (request.length < short_row && request.input.order == Order::along)) {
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
  const bool is_plain =
      request.traffic.input_format.is_plain() && request.traffic.output_format.is_plain();
  const auto long_enough = from_points(kernels_of(Family::bluestein, precision_), 2 * n);
  const auto kernel = std::ranges::find(long_enough, is_plain ? Variant::plain : Variant::general,
                                        &KernelSpec::variant);
  const bool has_rows =
      is_plain ? has_contiguous_rows(request)
               : request.input.order == Order::along && request.output.order == Order::along;
  Choice bluestein;
  if (has_rows && kernel != long_enough.end())
    bluestein = fixed(*kernel, kernel->schedule, request);
  keep_better(best, bluestein);
  if (bluestein.microseconds == never) {
    std::vector<std::int64_t> lengths = smooth_numbers(2 * n, 3 * n, 5);
    lengths.resize(std::min(lengths.size(), padded_candidates));
    for (const std::int64_t length : lengths) interpret(Step::staged_chirp, length);
  }
  return best;
}

FusedChoice LeafChooser::fused(Family family, const PassRequest& producer,
                               const PassRequest& consumer, std::int64_t unit_bytes) {
  FusedChoice best;
  const auto pair = [&](const Choice& first, const Choice& second) {
    if (first.microseconds == never || second.microseconds == never) return;
    const double time = model_.fused_microseconds(*first.leaf.kernel, first.leaf.schedule.threads,
                                                  first.demand, second.demand, unit_bytes);
    keep_better(best, {first.leaf, second.leaf, time});
  };
  for (const KernelSpec& kernel :
       with_points(kernels_of(family, precision_), producer.length * consumer.length)) {
    if (matches(kernel.schedule, producer) && matches(kernel.consumer, consumer) &&
        kernel.converts(producer.traffic.input_format, consumer.traffic.output_format)) {
      pair(fixed(kernel, kernel.schedule, producer), fixed(kernel, kernel.consumer, consumer));
    }
  }
  if (best.microseconds < never) return best;

  const auto outline = [&](const PassRequest& request) {
    return outline_for(precision_, request, Step::direct, Step::direct);
  };
  const auto is_plain = [&](const PassRequest& request) {
    return !request.is_paired() && variant_for(outline(request), request.traffic) == Variant::plain;
  };
  const Variant variant =
      is_plain(producer) && is_plain(consumer) ? Variant::plain : Variant::general;
  for (const KernelSpec& kernel : kernels_of(Family::any_fused, precision_)) {
    if (kernel.variant != variant) continue;
    for (const int threads : {128, 256, 512}) {
      const auto side = [&](const PassRequest& request) {
        Schedule sized = outline(request);
        sized.threads = threads;
        return interpreted_by(kernel, sized, request.length, request);
      };
      pair(side(producer), side(consumer));
    }
  }
  return best;
}

FusedChoice LeafChooser::clustered(const PassRequest& rows) const {
  FusedChoice best;
  if (!has_contiguous_rows(rows)) return best;
  for (const KernelSpec& kernel :
       with_points(kernels_of(Family::cluster, precision_), rows.length)) {
    if (!kernel.converts(rows.traffic.input_format, rows.traffic.output_format)) continue;
    keep_better(best, {{&kernel, kernel.schedule, kernel.schedule.length()},
                       {&kernel, kernel.consumer, kernel.consumer.length()},
                       model_.cluster_microseconds(kernel, rows.traffic.transforms)});
  }
  return best;
}

Choice LeafChooser::exchange(const Task& task) const {
  const std::int64_t pairs = task.axis().length / 2 + 1;
  const auto warps = ceil_div<std::int64_t>(pairs, std::int64_t{warp_size} * device::pair_batch);
  Schedule schedule{.precision = precision_,
                    .input = {Order::across},
                    .output = {Order::across},
                    .threads = warp_size * static_cast<int>(std::min<std::int64_t>(warps, 4))};
  schedule.lanes = schedule.threads * device::pair_batch;
  (task.pairing == Pairing::merge ? schedule.input : schedule.output).step = Step::paired;
  const KernelSpec& kernel = kernels_of(Family::exchange, precision_).front();
  // Each pair is two elements in and two out, of which the model sees one side.
  const Demand demand = model_.demand(kernel, schedule, {pairs * task.members(), pairs, 4});
  return {{&kernel, schedule, 1}, demand, model_.microseconds(kernel, schedule.threads, demand)};
}

Choice LeafChooser::interpreted(Family family, const Schedule& outline, std::int64_t length,
                                const PassRequest& request) {
  Choice best;
  const Variant variant = variant_for(outline, request.traffic);
  for (const KernelSpec& kernel : kernels_of(family, precision_)) {
    if (kernel.variant == variant)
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
  const auto try_shapes = [&](const Schedule& schedule) {
    for_each_block_shape(
        schedule, request.traffic.lanes, kernel.max_threads(),
        [&](const Schedule& each) { keep_better(best, fixed(kernel, each, request)); });
  };
  if (outline.is_box()) {
    std::ranges::for_each(candidate_boxes(outline, request.box, kernel.repertoire, Effort::quick),
                          try_shapes);
    return best;
  }
  for (const Radices& radices : radices_for(kernel, outline, length)) {
    outline.radices = radices;
    try_shapes(outline);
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
        return other.registers < kernel.registers && other.variant == kernel.variant &&
               can_run(schedule, other.repertoire);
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
