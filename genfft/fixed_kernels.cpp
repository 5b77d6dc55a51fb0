#include "genfft/fixed_kernels.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

#include "genfft/codelet.hpp"
#include "lib/model/kernel/candidates.hpp"
#include "lib/model/kernel/occupancy.hpp"

namespace genfft {
namespace {

using namespace kilnfft::detail;
using kilnfft::Precision;

// Kernels are chosen for a batch that fills the GPU many times over.
constexpr std::int64_t batch_points = std::int64_t{1} << 26;
constexpr std::int64_t typical_columns = 4096;

const CostModel& model() {
  static const std::vector<int> instructions = [] {
    std::vector<int> counts(max_radix + 1);
    for (int radix = min_radix; radix <= max_radix; ++radix) {
      counts[radix] = codelet_for({radix}).instructions();
    }
    return counts;
  }();
  static const CostModel model({h200()}, instructions);
  return model;
}

// With fewer, ptxas spills: the codelet's values, a quarter more for twiddles, and addresses.
int registers_for(const Schedule& schedule) {
  const int words = schedule.precision == Precision::f32 ? 1 : 2;
  int values = 0;
  for (const int radix : schedule.radices) {
    values = std::max({values, 5 * radix / 2, codelet_for({radix}).peak_live_values() + 2});
  }
  const bool is_simple = schedule.flow == Flow::descend && !schedule.merges() &&
                         schedule.arrangement == Arrangement::even;
  const int least = is_simple || values > 60 ? 14 : 22;
  return std::clamp(round_up(words * values + least + 8 * (words - 1), 8), 32, 255);
}

struct Choice {
  KernelSpec kernel;
  Demand demand;
  double microseconds = never;
};

// The model misses that the longest codelets need their multiprocessor to themselves. On an H200,
// 67 x 67 takes 1.6 times as long in two blocks as in one.
double crowding(const KernelSpec& kernel, const Demand& demand) {
  constexpr int largest_shared_radix = 64;
  const Schedule& schedule = kernel.schedule;
  const bool is_crowded =
      std::ranges::max(schedule.radices) > largest_shared_radix &&
      resident_blocks(h200(), schedule.threads, kernel.registers, demand.shared_bytes) > 1;
  return is_crowded ? 1.6 : 1;
}

// Each candidate kernel like `kernel` that does one pass like `outline`, the best first.
std::vector<Choice> pass_choices(KernelSpec kernel, const Schedule& outline,
                                 std::span<const int> lengths, const Repertoire& repertoire,
                                 const Traffic& traffic) {
  std::vector<Schedule> unshaped;
  if (outline.is_box()) {
    unshaped = candidate_boxes(outline, lengths, repertoire);
  } else {
    for (const Radices& radices : candidate_radices(outline, lengths[0], repertoire)) {
      unshaped.emplace_back(outline).radices = radices;
    }
  }
  std::vector<Choice> choices;
  for (const Schedule& each : unshaped) {
    kernel.registers = registers_for(each) + (kernel.variant == Variant::general ? 8 : 0);
    kernel.registers = std::min(kernel.registers, 255);
    for_each_block_shape(
        each, traffic.lanes, max_threads_for(kernel.registers), [&](const Schedule& schedule) {
          kernel.schedule = schedule;
          const Demand demand = model().demand(kernel, schedule, traffic);
          const double time = model().microseconds(kernel, schedule.threads, demand);
          if (time < never) choices.push_back({kernel, demand, time * crowding(kernel, demand)});
        });
  }
  std::ranges::stable_sort(choices, {}, &Choice::microseconds);
  return choices;
}

int product(std::span<const int> lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), 1, std::multiplies{});
}

// Of a pass whose lanes are `neighbours` packed transforms, or columns of as many.
Traffic packed_traffic(const Schedule& outline, std::span<const int> lengths,
                       std::int64_t neighbours, Format input, Format output) {
  const int points = product(lengths);
  const int row = lengths[outline.row_axis()];
  const auto port = [&](const Side& side, Format format, int length) {
    const std::int64_t unit = format.unit_bytes(element_bytes(outline.precision));
    const bool has_bin = outline.splits() || outline.merges();
    std::array<Run, 2> runs{
        {{length, unit}, {neighbours, (length + (is_paired(side.step) ? 1 : 0)) * unit}}};
    if (side.order == Order::across) {
      const std::int64_t lines =
          outline.is_box() ? points / length / row * (row + (has_bin ? 1 : 0)) : neighbours;
      runs = {{{length, lines * unit}, {lines, unit}}};
    }
    return Port::of(format, outline.precision, runs, h200());
  };
  return {.transforms = batch_points / points,
          .lanes = neighbours,
          .length = points,
          .prefetched = outline.input.order == Order::along || outline.is_box() ? 1.0 : 0.0,
          .input = port(outline.input, input, lengths.front()),
          .output = port(outline.output, output, lengths.back())};
}

Format format_of(const KernelSpec& kernel) { return {.is_narrow = is_narrow(kernel.variant)}; }

Traffic typical_traffic(const KernelSpec& kernel, std::span<const int> lengths) {
  const Schedule& outline = kernel.schedule;
  Format input = format_of(kernel);
  Format output = input;
  if (kernel.variant == Variant::general && kernel.family == Family::rows) {
    input.form = Form::real;
    output.form = Form::cropped;
  } else if (kernel.variant == Variant::general) {
    (kernel.family == Family::columns ? output : input).is_narrow =
        kernel.precision == Precision::f32 && kernel.family <= Family::opening;
  }
  const bool has_columns = outline.input.order == Order::across && !outline.is_box();
  // A column of a grid may lie as far from its neighbours in the transform as the batch allows.
  const bool is_near = has_columns && kernel.family != Family::columns;
  std::int64_t neighbours =
      is_near ? typical_columns : round_up<std::int64_t>(batch_points / product(lengths), 64);
  if (kernel.is_for_lone_transforms()) neighbours = has_columns ? std::max(lengths[0], 256) : 1;
  // A padded signal's length is any at all, so its rows are not aligned.
  const int signal[] = {lengths[0] / 2 - 1};
  Traffic traffic = packed_traffic(outline, kernel.family == Family::bluestein ? signal : lengths,
                                   neighbours, input, output);
  if (kernel.is_for_lone_transforms()) traffic.transforms = traffic.lanes;
  if (is_near) traffic.columns = typical_columns;
  if (kernel.family == Family::chirp_in) traffic.input.accesses /= 2;
  if (kernel.family == Family::chirp_out) traffic.output.accesses /= 2;
  return traffic;
}

std::vector<Choice> single_pass_choices(const KernelSpec& kernel, std::span<const int> lengths,
                                        const Repertoire& repertoire) {
  if (product(lengths) > max_tile_points) return {};
  const Traffic traffic = typical_traffic(kernel, lengths);
  std::vector<Choice> choices = pass_choices(kernel, kernel.schedule, lengths, repertoire, traffic);
  if (kernel.family == Family::rows && kernel.variant != Variant::general &&
      repertoire.inner.contains(lengths[0])) {
    for (const Choice& choice : pass_choices(kernel, with_packed_steps(kernel.schedule), lengths,
                                             {.inner = {lengths[0]}}, traffic)) {
      if (choice.kernel.schedule.lanes == choice.kernel.schedule.threads) choices.push_back(choice);
    }
  }
  return choices;
}

// The best few producers of each block size, each with the best few consumers.
std::vector<Choice> fused_choices(const KernelSpec& kernel, std::span<const int> first,
                                  std::span<const int> second, const Repertoire& repertoire) {
  constexpr std::size_t few = 8;
  // Beside the rows of a real transform, the columns have one bin more.
  const auto neighbours = [&](const Schedule& other, std::span<const int> lengths) {
    const bool is_longer = kernel.family != Family::fused && (other.splits() || other.merges());
    const int row = lengths[other.row_axis()];
    return product(lengths) / row * (row + (is_longer ? 1 : 0));
  };
  Traffic produced = packed_traffic(kernel.schedule, first, neighbours(kernel.consumer, second),
                                    format_of(kernel), {});
  Traffic consumed = packed_traffic(kernel.consumer, second, neighbours(kernel.schedule, first), {},
                                    format_of(kernel));
  if (kernel.family == Family::fused) produced.columns = produced.lanes;
  produced.prefetched = consumed.prefetched = 0;
  produced.output.is_passing = consumed.input.is_passing = true;
  const double unit = 1.0 * product(first) * product(second);
  const Occasion occasion{.units = batch_points / unit,
                          .unit_bytes = unit * element_bytes(kernel.precision)};

  std::vector<Choice> choices;
  for (const int threads : {128, 160, 256, 288, 512}) {
    const auto best_few = [&](Schedule outline, std::span<const int> lengths,
                              const Traffic& traffic) {
      outline.threads = threads;
      std::vector<Choice> found = pass_choices(kernel, outline, lengths, repertoire, traffic);
      found.resize(std::min(found.size(), few));
      return found;
    };
    const std::vector<Choice> consumers = best_few(kernel.consumer, second, consumed);
    for (const Choice& producer : best_few(kernel.schedule, first, produced)) {
      for (const Choice& consumer : consumers) {
        Choice both = producer;
        both.kernel.consumer = consumer.kernel.schedule;
        both.kernel.registers = std::max(producer.kernel.registers, consumer.kernel.registers);
        both.microseconds =
            model().microseconds(both.kernel, threads, producer.demand, consumer.demand, occasion);
        choices.push_back(both);
      }
    }
  }
  return choices;
}

// Every split that is nearly square.
std::vector<Choice> long_row_choices(const KernelSpec& kernel, int length,
                                     const Repertoire& repertoire) {
  std::vector<Choice> choices;
  for (const std::int64_t divisor : divisors(length)) {
    const int first[] = {static_cast<int>(divisor)};
    const int second[] = {length / first[0]};
    if (first[0] > 8 * second[0] || second[0] > 8 * first[0]) continue;
    std::ranges::move(fused_choices(kernel, first, second, repertoire),
                      std::back_inserter(choices));
  }
  return choices;
}

double cluster_microseconds(const KernelSpec& kernel) {
  const int first[] = {kernel.schedule.length()};
  const int second[] = {kernel.consumer.length()};
  Traffic produced = packed_traffic(kernel.schedule, first, second[0], {}, {});
  produced.columns = second[0];
  produced.prefetched = 1;
  const Traffic consumed = packed_traffic(kernel.consumer, second, first[0], {}, {});
  return model().microseconds(kernel, kernel.schedule.threads,
                              model().demand(kernel, kernel.schedule, produced),
                              model().demand(kernel, kernel.consumer, consumed));
}

// The largest clusters are best: their tiles are small, so many share a multiprocessor.
std::vector<Choice> cluster_choices(KernelSpec kernel, int length, const Repertoire& repertoire) {
  std::vector<Choice> choices;
  Schedule& producer = kernel.schedule;
  Schedule& consumer = kernel.consumer;
  for (const int radix : repertoire.first.list()) {
    const int columns = length / radix;
    producer.radices = {radix};
    consumer.lanes = std::max(ceil_div(radix, h200().max_cluster_blocks()),
                              sector_bytes / element_bytes(kernel.precision));
    producer.lanes = round_up(ceil_div(columns, ceil_div(radix, consumer.lanes)), 8);
    if (length % radix != 0 || std::int64_t{columns} * consumer.lanes > max_tile_points) continue;
    for (const Radices& radices : candidate_radices(consumer, columns, repertoire)) {
      consumer.radices = radices;
      consumer.threads = 0;
      kernel.registers = std::max(registers_for(producer), registers_for(consumer));
      if (cluster_blocks(producer, consumer) < 2) continue;
      for (const int threads : thread_choices(consumer, max_threads_for(kernel.registers))) {
        producer.threads = consumer.threads = threads;
        choices.push_back({kernel, {}, cluster_microseconds(kernel)});
      }
    }
  }
  return choices;
}

// The model errs alike on kernels that are alike, so a runner-up is worth timing if it differs.
double handicap(const KernelSpec& kernel, const KernelSpec& chosen) {
  constexpr double for_each_likeness = 1.04;
  const auto shape = [](const KernelSpec& each) {
    return std::tuple(each.schedule.threads, each.schedule.lanes, each.consumer.lanes,
                      each.schedule.is_packed());
  };
  const auto radices = [](const KernelSpec& each) {
    return std::tuple(each.schedule.radices, each.consumer.radices, each.schedule.axis_digits);
  };
  const bool has_shape = shape(kernel) == shape(chosen);
  const bool has_radices = radices(kernel) == radices(chosen);
  if (has_shape && has_radices) return never;
  const bool is_deeper = kernel.schedule.radices.size() + kernel.consumer.radices.size() >
                         chosen.schedule.radices.size() + chosen.consumer.radices.size();
  return has_shape || has_radices || is_deeper ? for_each_likeness : 1;
}

std::vector<Choice> choices_for(const KernelSpec& kernel, std::span<const int> lengths,
                                const Repertoire& repertoire) {
  if (kernel.family == Family::cluster) return cluster_choices(kernel, lengths[0], repertoire);
  if (kernel.family == Family::fused) return long_row_choices(kernel, lengths[0], repertoire);
  if (!is_fused(kernel.family)) return single_pass_choices(kernel, lengths, repertoire);
  const std::size_t own = kernel.schedule.rank();
  return fused_choices(kernel, lengths.first(own), lengths.subspan(own), repertoire);
}

}  // namespace

std::vector<int> axis_lengths(const KernelSpec& outline, int length) {
  std::vector<int> lengths(outline.rank(), length);
  if (std::pow(length, lengths.size()) > INT32_MAX) return {};
  if (splits(outline.variant) || merges(outline.variant)) {
    if (length % 2 != 0 || length == 2) return {};
    (splits(outline.variant) ? lengths.front() : lengths.back()) /= 2;
  }
  return lengths;
}

std::vector<KernelSpec> best_fixed_kernels(const KernelSpec& outline,
                                           const std::vector<int>& lengths,
                                           const Repertoire& repertoire, std::size_t count) {
  std::vector<Choice> choices = choices_for(outline, lengths, repertoire);
  std::vector<KernelSpec> kernels;
  while (kernels.size() < count) {
    const auto best = std::ranges::min_element(choices, {}, &Choice::microseconds);
    if (best == choices.end() || best->microseconds == never) break;
    const KernelSpec& chosen = kernels.emplace_back(best->kernel);
    for (Choice& other : choices) other.microseconds *= handicap(other.kernel, chosen);
  }
  return kernels;
}

}  // namespace genfft
