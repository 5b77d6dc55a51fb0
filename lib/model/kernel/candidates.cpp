#include "lib/model/kernel/candidates.hpp"

#include <algorithm>
#include <bit>

#include "lib/model/kernel/occupancy.hpp"

namespace kilnfft::detail {
namespace {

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

}  // namespace kilnfft::detail
