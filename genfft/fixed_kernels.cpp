#include "genfft/fixed_kernels.hpp"

#include <algorithm>
#include <limits>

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
  const int least = schedule.flow == Flow::descend || values > 60 ? 14 : 22;
  return std::clamp(round_up(words * values + least + 8 * (words - 1), 8), 32, 255);
}

struct Choice {
  KernelSpec kernel;
  Demand demand;
  double microseconds = never;
};

// Visits each candidate kernel that does one pass like `outline`.
template <class Visit>
void for_each_choice(Family family, Schedule outline, int length, const Repertoire& repertoire,
                     const Traffic& traffic, Visit visit) {
  for (const Radices& radices : candidate_radices(outline, length, repertoire, Effort::thorough)) {
    outline.radices = radices;
    const int registers = registers_for(outline);
    const int max_threads = max_threads_for(registers);
    for_each_block_shape(outline, traffic.lanes, max_threads, [&](const Schedule& schedule) {
      Choice choice{{family, schedule.precision, registers, schedule}};
      choice.demand = model().demand(choice.kernel, schedule, traffic);
      choice.microseconds = model().microseconds(choice.kernel, schedule.threads, choice.demand);
      if (choice.microseconds < never) visit(choice);
    });
  }
}

Traffic typical_traffic(Family family, int length) {
  const bool is_padded = family != Family::rows && family != Family::convolve;
  const bool in_columns = family == Family::chirp_in || family == Family::chirp_out;
  std::int64_t pitch = in_columns ? typical_columns : length;
  // A padded signal's length is any at all, so its rows are not aligned.
  if (family == Family::bluestein) pitch = 1;
  return {.transforms = batch_points / length,
          .lanes = in_columns ? typical_columns : batch_points / length,
          .length = is_padded ? length / 2 : length,
          .input_pitch = pitch,
          .output_pitch = pitch,
          .in_columns = in_columns};
}

std::vector<Choice> single_pass_choices(Family family, Precision precision, int length,
                                        const Repertoire& repertoire) {
  std::vector<Choice> choices;
  if (length > max_tile_points) return choices;
  const auto keep = [&](const Choice& choice) { choices.push_back(choice); };
  Schedule outline = schedule_outline(family, precision);
  for_each_choice(family, outline, length, repertoire, typical_traffic(family, length), keep);
  if (family == Family::rows && repertoire.inner.contains(length)) {
    outline.input.step = outline.output.step = Step::packed;
    for_each_choice(family, outline, length, {.inner = {length}}, typical_traffic(family, length),
                    [&](const Choice& choice) {
                      const Schedule& schedule = choice.kernel.schedule;
                      if (schedule.lanes == schedule.threads) keep(choice);
                    });
  }
  return choices;
}

// The two-pass schedules of one length: every split that is nearly square, every block size.
std::vector<Choice> fused_choices(Precision precision, int length, const Repertoire& repertoire) {
  std::vector<Choice> choices;
  for (const std::int64_t first : divisors(length)) {
    const std::int64_t second = length / first;
    if (first > 4 * second || second > 4 * first) continue;
    for (const int threads : {128, 256, 512}) {
      const auto best_few = [&](std::int64_t own, std::int64_t other, bool is_producer) {
        Schedule outline =
            (is_producer ? schedule_outline : consumer_outline)(Family::fused, precision);
        outline.threads = threads;
        const Traffic traffic{batch_points / own,        other,      own, other,
                              is_producer ? own : other, is_producer};
        std::vector<Choice> found;
        for_each_choice(Family::fused, outline, static_cast<int>(own), repertoire, traffic,
                        [&](const Choice& choice) { found.push_back(choice); });
        std::ranges::stable_sort(found, {}, &Choice::microseconds);
        found.resize(std::min<std::size_t>(found.size(), 8));
        return found;
      };
      const std::vector<Choice> consumers = best_few(second, first, false);
      for (const Choice& producer : best_few(first, second, true)) {
        for (const Choice& consumer : consumers) {
          Choice both = producer;
          both.kernel.consumer = consumer.kernel.schedule;
          both.kernel.registers = std::max(producer.kernel.registers, consumer.kernel.registers);
          both.microseconds =
              model().fused_microseconds(both.kernel, threads, producer.demand, consumer.demand,
                                         std::int64_t{length} * element_bytes(precision));
          choices.push_back(both);
        }
      }
    }
  }
  return choices;
}

// The largest clusters are best: their tiles are small, so many share a multiprocessor.
std::vector<Choice> cluster_choices(Precision precision, int length, const Repertoire& repertoire) {
  constexpr int sector_bytes = 32;
  std::vector<Choice> choices;
  KernelSpec kernel{Family::cluster, precision, 0, schedule_outline(Family::cluster, precision),
                    consumer_outline(Family::cluster, precision)};
  Schedule& producer = kernel.schedule;
  Schedule& consumer = kernel.consumer;
  for (const int radix : repertoire.first.list()) {
    const int columns = length / radix;
    producer.radices = {radix};
    consumer.lanes = std::max(ceil_div(radix, h200().max_cluster_blocks()),
                              sector_bytes / element_bytes(precision));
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

std::vector<Choice> choices_for(Family family, Precision precision, int length,
                                const Repertoire& repertoire) {
  switch (family) {
    case Family::fused: return fused_choices(precision, length, repertoire);
    case Family::cluster: return cluster_choices(precision, length, repertoire);
    default: return single_pass_choices(family, precision, length, repertoire);
  }
}

}  // namespace

std::vector<KernelSpec> best_fixed_kernels(Family family, Precision precision, int length,
                                           const Repertoire& repertoire, std::size_t count) {
  std::vector<Choice> choices = choices_for(family, precision, length, repertoire);
  std::ranges::stable_sort(choices, {}, &Choice::microseconds);
  std::vector<KernelSpec> kernels;
  for (const Choice& choice : choices) {
    if (choice.microseconds == never || kernels.size() == count) break;
    // Runners-up are worth timing only if they differ in more than their block's shape.
    const auto is_alike = [&](const KernelSpec& other) {
      return other.schedule.radices == choice.kernel.schedule.radices &&
             other.consumer.radices == choice.kernel.consumer.radices &&
             other.schedule.input == choice.kernel.schedule.input;
    };
    const bool is_new = std::ranges::count(kernels, choice.kernel.name(), &KernelSpec::name) == 0;
    if (is_new && std::ranges::count_if(kernels, is_alike) < 2) kernels.push_back(choice.kernel);
  }
  return kernels;
}

}  // namespace genfft
