#include "genfft/fixed_kernels.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <tuple>

#include "genfft/codelet.hpp"
#include "lib/model/occupancy.hpp"
#include "lib/model/search.hpp"

namespace genfft {
namespace {

using namespace kilnfft::detail;
using kilnfft::Precision;

// Kernels are chosen for a batch that fills the GPU many times over.
constexpr std::int64_t batch_points = std::int64_t{1} << 26;
constexpr std::int64_t typical_columns = 4096;
constexpr double never = std::numeric_limits<double>::infinity();

const CostModel& model() {
  static const std::vector<int> instructions = [] {
    std::vector<int> counts(max_radix + 1);
    for (int radix = min_radix; radix <= max_radix; ++radix) {
      counts[radix] = codelet_for({radix}).instructions();
    }
    return counts;
  }();
  static const CostModel model(h200(), instructions);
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

// Each candidate kernel like `kernel` that does one pass like `outline`, the best first.
std::vector<Choice> pass_choices(KernelSpec kernel, const Schedule& outline,
                                 std::span<const int> lengths, const Repertoire& repertoire,
                                 const Traffic& traffic) {
  std::vector<Schedule> unshaped;
  if (outline.is_box()) {
    unshaped = candidate_boxes(outline, lengths, repertoire, Effort::thorough);
  } else {
    for (const Radices& radices :
         candidate_radices(outline, lengths[0], repertoire, Effort::thorough)) {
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
          if (time < never) choices.push_back({kernel, demand, time});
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
                       std::int64_t neighbours) {
  const int points = product(lengths);
  const int row = lengths[outline.row_axis()];
  const auto pitch = [&](const Side& side) -> std::int64_t {
    if (side.order == Order::along) return row;
    return outline.is_box() ? row + (outline.splits() || outline.merges() ? 1 : 0) : neighbours;
  };
  return {batch_points / points, neighbours, points, pitch(outline.input), pitch(outline.output)};
}

Format format_of(const KernelSpec& kernel) { return {.is_narrow = is_narrow(kernel.variant)}; }

Traffic typical_traffic(const KernelSpec& kernel, std::span<const int> lengths) {
  const Schedule& outline = kernel.schedule;
  const bool has_columns = outline.input.order == Order::across && !outline.is_box();
  // A column of a grid may lie as far from its neighbours in the transform as the batch allows.
  const bool is_near = has_columns && kernel.family != Family::columns;
  const auto transforms = round_up<std::int64_t>(batch_points / product(lengths), 64);
  Traffic traffic = packed_traffic(outline, lengths, is_near ? typical_columns : transforms);
  if (kernel.is_for_lone_transforms()) {
    traffic = packed_traffic(outline, lengths, std::max(lengths[0], 256));
    traffic.transforms = traffic.lanes;
  }
  traffic.in_columns = is_near;
  traffic.input_format = traffic.output_format = format_of(kernel);
  if (kernel.variant == Variant::general && kernel.family == Family::rows) {
    traffic.input_format.form = Form::real;
    traffic.output_format.form = Form::cropped;
  } else if (kernel.variant == Variant::general) {
    (kernel.family == Family::columns ? traffic.output_format : traffic.input_format).is_narrow =
        kernel.precision == Precision::f32 && kernel.family <= Family::opening;
  }
  if (has_chirp(outline.input.step) || has_chirp(outline.output.step)) traffic.length /= 2;
  // A padded signal's length is any at all, so its rows are not aligned.
  if (kernel.family == Family::bluestein) traffic.input_pitch = traffic.output_pitch = 1;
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
  Traffic produced = packed_traffic(kernel.schedule, first, neighbours(kernel.consumer, second));
  Traffic consumed = packed_traffic(kernel.consumer, second, neighbours(kernel.schedule, first));
  produced.in_columns = kernel.family == Family::fused;
  produced.input_format = consumed.output_format = format_of(kernel);
  const std::int64_t unit_bytes =
      std::int64_t{product(first)} * product(second) * element_bytes(kernel.precision);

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
        both.microseconds = model().fused_microseconds(both.kernel, threads, producer.demand,
                                                       consumer.demand, unit_bytes);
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

// The largest clusters are best: their tiles are small, so many share a multiprocessor.
std::vector<Choice> cluster_choices(KernelSpec kernel, int length, const Repertoire& repertoire) {
  constexpr int sector_bytes = 32;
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
    for (const Radices& radices :
         candidate_radices(consumer, columns, repertoire, Effort::thorough)) {
      consumer.radices = radices;
      consumer.threads = 0;
      kernel.registers = std::max(registers_for(producer), registers_for(consumer));
      if (cluster_blocks(producer, consumer) < 2) continue;
      for (const int threads : thread_choices(consumer, max_threads_for(kernel.registers))) {
        producer.threads = consumer.threads = threads;
        choices.push_back(
            {kernel, {}, model().cluster_microseconds(kernel, batch_points / length)});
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
