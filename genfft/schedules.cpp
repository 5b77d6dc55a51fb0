#include "genfft/schedules.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace genfft {
namespace {

// Appends each way to finish `chosen` with `count` more radices, none larger than the last.
void complete(const Radices& chosen, int rest, int count, std::span<const int> falling,
              std::vector<Radices>& found) {
  if (count == 0) {
    if (rest == 1) found.push_back(chosen);
    return;
  }
  for (std::size_t i = 0; i < falling.size(); ++i) {
    std::int64_t reach = 1;
    for (int more = 0; more < count; ++more) reach *= falling[i];
    if (reach < rest) return;
    if (rest % falling[i] != 0) continue;
    Radices longer = chosen;
    longer.push_back(falling[i]);
    complete(longer, rest / falling[i], count - 1, falling.subspan(i), found);
  }
}

}  // namespace

std::vector<int> radices_in(const RadixSet& set) {
  std::vector<int> radices;
  for (int radix = 2; radix <= max_radix; ++radix) {
    if (set.contains(radix)) radices.push_back(radix);
  }
  return radices;
}

KernelSpec kernel_outline(Family family, Precision precision, Variant variant) {
  const FamilyRow& row = row_of(family);
  KernelSpec kernel{.family = family,
                    .precision = precision,
                    .schedule = row.first,
                    .consumer = row.second,
                    .variant = variant};
  Schedule& last = has_two_passes(family) ? kernel.consumer : kernel.schedule;
  kernel.schedule.precision = last.precision = precision;
  if (last.is_folded() && row_of(variant).takes_bins) last.flow = Flow::unfold;
  if (kernel.pairs_in_convolution() || last.is_folded()) return kernel;

  const auto pair = [](Schedule& pass, Side Schedule::* side) {
    pass.*side = paired(pass.*side);
    if (!pass.is_box() && (pass.*side).order == Order::across)
      pass.arrangement = Arrangement::mirrored;
  };
  // A grid pairs its rows, which come first unless they end up real.
  const bool is_grid = kernel.rank() > 1;
  if (row_of(variant).makes_bins) pair(is_grid ? kernel.schedule : last, &Schedule::output);
  if (row_of(variant).takes_bins) {
    pair(kernel.schedule, &Schedule::input);
    if (kernel.schedule.is_box()) kernel.schedule.input = grid_of_bins;
    if (is_grid) std::swap(kernel.schedule, last);
  }
  return kernel;
}

std::vector<Radices> candidate_radices(const Schedule& outline, int length,
                                       const Repertoire& repertoire) {
  std::vector<int> falling;
  for (int radix = std::min(length, max_radix); radix > 1; --radix) {
    if (length % radix == 0 &&
        (repertoire.first.contains(radix) || repertoire.inner.contains(radix))) {
      falling.push_back(radix);
    }
  }
  std::vector<Radices> candidates;
  int wanted = 16;
  for (int count = 1, counts_left = 2; count <= most_radices(outline.flow) && counts_left > 0;
       ++count) {
    std::vector<Radices> sets;
    complete({}, length, count, falling, sets);
    std::ranges::stable_sort(
        sets, {}, [](const Radices& set) { return std::accumulate(set.begin(), set.end(), 0); });
    int taken = 0;
    for (const Radices& set : sets) {
      const std::vector<Radices> orders = orderings(set, outline, repertoire);
      candidates.insert(candidates.end(), orders.begin(), orders.end());
      if (!orders.empty() && ++taken == wanted) break;
    }
    if (!candidates.empty()) {
      --counts_left;
      wanted /= 2;
    }
  }
  return candidates;
}

std::vector<Schedule> candidate_boxes(const Schedule& outline, std::span<const int> lengths,
                                      const Repertoire& repertoire) {
  constexpr Schedule inner{.input = {.path = Path::staged}, .output = {.path = Path::staged}};
  const std::size_t wanted = lengths.size() == 2 ? 9 : 6;
  std::vector<Schedule> boxes{outline};
  for (int axis = 0; axis < outline.rank(); ++axis) {
    std::vector<Radices> choices = candidate_radices(inner, lengths[axis], repertoire);
    // Only rows have ends that differ.
    if (axis > 0) {
      std::erase_if(choices, [](const Radices& each) { return each[0] < each.back(); });
    }
    choices.resize(std::min(choices.size(), wanted));
    std::vector<Schedule> longer;
    for (const Schedule& box : boxes) {
      for (const Radices& radices : choices) {
        if (box.radices.size() + radices.size() > kilnfft::device::max_box_radices) continue;
        Schedule& next = longer.emplace_back(box);
        for (const int radix : radices) next.radices.push_back(radix);
        next.axis_digits[axis] = radices.size();
      }
    }
    boxes = std::move(longer);
  }
  return boxes;
}

void for_each_block_shape(Schedule outline, std::int64_t available_lanes, int max_threads,
                          const std::function<void(const Schedule&)>& visit) {
  for (const int lanes : lane_choices(outline, available_lanes)) {
    outline.lanes = lanes;
    Schedule schedule = outline;
    for (const int threads : thread_choices(outline, max_threads)) {
      schedule.threads = threads;
      visit(schedule);
    }
  }
}

}  // namespace genfft
