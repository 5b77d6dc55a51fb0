#include "lib/model/kernel/candidates.hpp"

#include <algorithm>
#include <bit>

#include "lib/model/kernel/box.hpp"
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
  const int length = schedule.held_length();
  const int threads_per_lane =
      schedule.radices.empty() ? 1 : length / std::ranges::max(schedule.held_radices());
  const bool goes_across =
      schedule.input.order == Order::across || schedule.output.order == Order::across;
  const bool is_mirrored = schedule.arrangement == Arrangement::mirrored;
  SmallList<int, 8> choices;
  const int sizes = schedule.is_box() && !goes_across ? 5 : 4;
  for (int size = 0; size < sizes; ++size) {
    // Whole warps of the largest radix; across, also whole runs of 32 to 512 bytes.
    int lanes = std::max(1, (warp_size << size) / threads_per_lane);
    if (goes_across) {
      const int run_bytes = (length > 2048 ? 32 : 64) << size;
      const int halves = schedule.is_folded() && length <= 1024 ? 2 : 1;
      lanes = std::max<int>(std::bit_floor<unsigned>(lanes),
                            halves * run_bytes / element_bytes(schedule.precision));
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

SmallList<int, 8> block_choices(Schedule box, int most) {
  SmallList<int, 8> choices;
  for (box.blocks = most; box.blocks > 1; --box.blocks) {
    if (const Sharing sharing = sharing_of(box); sharing.blocks() == box.blocks)
      choices.push_back(box.blocks);
  }
  return choices;
}

bool can_run(const Schedule& schedule, const Repertoire& repertoire) {
  // Only half of the legs of a chirped stage exist.
  const auto is_chirped = [](Side side) { return side.is_chirped() && !side.is_buffered(); };
  if ((is_chirped(schedule.input) || is_chirped(schedule.output)) && schedule.radices[0] % 2 != 0)
    return false;
  const auto has = [&](const auto& role, int radix) {
    if (schedule.reflects()) return repertoire.inner.contains(radix);
    if (role.reads_input) return repertoire.first.contains(radix);
    return (role.writes_output ? repertoire.last : repertoire.inner).contains(radix);
  };
  if (!schedule.is_box()) {
    return std::ranges::all_of(stage_roles(schedule), [&](const StageRole& role) {
      return has(role, schedule.radices[role.digit]);
    });
  }
  const Axes axes = axes_of(schedule);
  // The lists have 16 bits for an index along an axis, and for a place among the twiddles.
  if (std::ranges::any_of(axes,
                          [](const Radices& axis) { return length_of(axis) > max_tile_points; }))
    return false;
  const BoxRoles roles = box_roles(schedule);
  return !roles.empty() && std::ranges::all_of(roles, [&](const BoxRole& role) {
    return has(role, axes[role.axis][role.digit]);
  });
}

SmallList<int, 4> thread_choices(const Schedule& schedule, int max_threads) {
  SmallList<int, 4> choices;
  const int least_threads = least_threads_for_sweeps(schedule);
  const auto consider = [&](int threads) {
    if (threads >= least_threads && threads <= max_threads) add_new(choices, threads);
  };
  const int points = points_in_block(schedule);
  if (points > max_tile_points) return choices;
  if (schedule.threads > 0 || schedule.radices.empty()) {
    consider(schedule.threads > 0 ? schedule.threads : round_up(schedule.lanes, warp_size));
    return choices;
  }
  const auto [smallest, largest] = std::ranges::minmax(schedule.held_radices());
  const int fewest = points / largest;
  const int most = points / smallest;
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
