#include "lib/model/kernel/candidates.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>

#include "lib/model/kernel/occupancy.hpp"

namespace kilnfft::detail {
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

template <class T, int Capacity>
void add_new(SmallList<T, Capacity>& list, T value) {
  if (std::ranges::find(list, value) == list.end()) list.push_back(value);
}

}  // namespace

// The ends decide how memory is accessed; the order between them matters little.
std::vector<Radices> orderings(const Radices& radices, Schedule outline,
                               const Repertoire& repertoire) {
  std::vector<Radices> found;
  for (int first = 0; first < radices.size(); ++first) {
    for (int last = 0; last < radices.size(); ++last) {
      if (first == last && radices.size() > 1) continue;
      outline.radices = {radices[first]};
      for (int i = 0; i < radices.size(); ++i) {
        if (i != first && i != last) outline.radices.push_back(radices[i]);
      }
      if (last != first) outline.radices.push_back(radices[last]);
      if (std::ranges::count(found, outline.radices) == 0 && can_run(outline, repertoire)) {
        found.push_back(outline.radices);
      }
    }
  }
  return found;
}

SmallList<int, 8> lane_choices(const Schedule& schedule, std::int64_t available) {
  const int length = schedule.length();
  const int threads_per_lane =
      schedule.radices.empty() ? 1 : length / std::ranges::max(schedule.radices);
  const bool goes_across =
      schedule.input.order == Order::across || schedule.output.order == Order::across;
  const bool is_mirrored = schedule.arrangement == Arrangement::mirrored;
  SmallList<int, 8> choices;
  for (int size = 0; size < 4; ++size) {
    // Whole warps of the largest radix; across, also whole runs of 32 to 512 bytes.
    int lanes = std::max(1, (warp_size << size) / threads_per_lane);
    if (schedule.is_box()) {
      lanes = std::max(1, (512 << size) / length);
    } else if (goes_across) {
      const int run_bytes = (length > 2048 ? 32 : 64) << size;
      lanes = std::max<int>(std::bit_floor<unsigned>(lanes),
                            run_bytes / element_bytes(schedule.precision));
      if (length > 4096) lanes = 1 << size;
      if (is_mirrored) lanes = std::max(lanes, 2);
    }
    add_new(choices, static_cast<int>(std::min<std::int64_t>(lanes, available)));
    // The one bin by which a real row exceeds a few whole tiles should not take a tile of its own.
    if (goes_across && schedule.arrangement == Arrangement::even && available % lanes == 1 &&
        available / lanes <= 16 && available > lanes) {
      add_new(choices, lanes + 1);
    }
  }
  return choices;
}

bool can_run(const Schedule& schedule, const Repertoire& repertoire) {
  // Only half of the legs of a chirped stage exist.
  const auto is_chirped = [](Side side) { return side.is_chirped() && !side.is_buffered(); };
  if ((is_chirped(schedule.input) || is_chirped(schedule.output)) && schedule.radices[0] % 2 != 0)
    return false;
  const auto has_stages = [&](const Schedule& axis) {
    return std::ranges::all_of(stage_roles(axis), [&](const StageRole& role) {
      const int radix = axis.radices[role.digit];
      if (role.reads_input) return repertoire.first.contains(radix);
      return (role.writes_output ? repertoire.last : repertoire.inner).contains(radix);
    });
  };
  return schedule.is_box() ? std::ranges::all_of(axis_schedules(schedule), has_stages)
                           : has_stages(schedule);
}

SmallList<int, 4> thread_choices(const Schedule& schedule, int max_threads) {
  SmallList<int, 4> choices;
  const int least_threads = least_threads_for_sweeps(schedule);
  const auto consider = [&](int threads) {
    if (threads >= least_threads && threads <= max_threads) add_new(choices, threads);
  };
  if (schedule.length() * schedule.lanes > max_tile_points) return choices;
  if (schedule.threads > 0 || schedule.radices.empty()) {
    consider(schedule.threads > 0 ? schedule.threads : round_up(schedule.lanes, warp_size));
    return choices;
  }
  int fewest = INT32_MAX;
  int most = 0;
  for_each_axis(schedule, [&](const Schedule& axis) {
    const auto [smallest, largest] = std::ranges::minmax(axis.radices);
    fewest = std::min(fewest, axis.length() / largest * axis.lanes);
    most = std::max(most, axis.length() / smallest * axis.lanes);
  });
  // The fewest threads that need no more rounds than `limit` threads would.
  const auto even_rounds = [](int butterflies, int limit) {
    return round_up(ceil_div(butterflies, ceil_div(butterflies, limit)), warp_size);
  };
  consider(even_rounds(fewest, max_threads));
  consider(even_rounds(most, max_threads));
  consider(even_rounds(fewest, round_up(max_threads / 2, warp_size)));
  consider(even_rounds(ceil_div(fewest, 2), max_threads));
  return choices;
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
  const AxisSchedules axes = axis_schedules(outline);
  const std::size_t wanted = lengths.size() == 2 ? 9 : 6;
  std::vector<Schedule> boxes{outline};
  for (int axis = 0; axis < axes.size(); ++axis) {
    std::vector<Radices> choices = candidate_radices(axes[axis], lengths[axis], repertoire);
    // Only rows have ends that differ.
    if (axis != outline.row_axis()) {
      std::erase_if(choices, [](const Radices& each) { return each[0] < each.back(); });
    }
    choices.resize(std::min(choices.size(), wanted));
    std::vector<Schedule> longer;
    for (const Schedule& box : boxes) {
      for (const Radices& radices : choices) {
        if (box.radices.size() + radices.size() > device::max_box_radices) continue;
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

}  // namespace kilnfft::detail
