#include "lib/model/cost/memory_demand.hpp"

#include <algorithm>
#include <cmath>

#include "lib/model/kernel/occupancy.hpp"

namespace kilnfft::detail {
namespace {

// The bytes of whole sectors and of whole lines, for each byte that is wanted.
struct Cover {
  double sectors = 1;
  double lines = 1;
};

// Choosing spends much of its time here, so the runs must stay in registers.
[[gnu::always_inline]] inline Cover cover(const ArrayTraffic& array, Run along, Run across,
                                          std::int64_t starts) {
  if (across.stride < along.stride) std::swap(along, across);
  const Run runs[] = {along, across};
  const double per_byte = 1 / static_cast<double>(along.count * across.count * array.unit);
  return {per_byte * touched_bytes(runs, array.unit, sector_bytes, starts),
          per_byte * touched_bytes(runs, array.unit, line_bytes, starts)};
}

struct Covers {
  Cover request;  // of one warp's instruction
  Cover tile;
};

Covers covers(const ArrayTraffic& array, const Reach& reach) {
  const bool is_across = reach.order == Order::across && reach.lanes > 1;
  const int fast =
      static_cast<int>(std::min<std::int64_t>(is_across ? reach.lanes : reach.run, warp_size));
  const std::int64_t slow =
      std::min<std::int64_t>(warp_size / fast, is_across ? reach.run : reach.lanes);
  const std::int64_t tile_starts =
      array.other_strides | reach.lanes * array.lane_stride | (reach.is_shifted ? array.unit : 0);
  const Run along{is_across ? slow : fast, array.element_stride};
  const Run across{is_across ? fast : slow, array.lane_stride};
  const std::int64_t request_starts = tile_starts | along.count * along.stride |
                                      reach.run * along.stride | across.count * across.stride;

  const int halves = array.format.form == Form::apart ? 2 : 1;
  return {cover(array, along, across, request_starts),
          cover(array, {reach.length * halves, array.element_stride / halves},
                {reach.lanes, array.lane_stride}, tile_starts)};
}

// DRAM does best on a tile that is one stretch of memory. This is 1 for runs of a line, far apart.
double scattering(const ArrayTraffic& array, const Reach& reach) {
  constexpr double far = 8 << 10;
  const bool is_across = array.lane_stride < array.element_stride;
  const auto run = static_cast<double>((is_across ? reach.lanes : reach.length) * array.unit);
  const double gap =
      excess(static_cast<double>(std::max(array.element_stride, array.lane_stride)), run);
  return 2 * line_bytes * gap / ((gap + far) * (run + line_bytes));
}

// Grows as `value` does at first, and then levels off at `most`.
double saturated(double value, double most) {
  return value > 0 ? value * most / (value + most) : 0;
}

// Of data that is used again after so many bytes, if L2 has this much room for them.
double lost_share(double live_bytes, double room) {
  const double square = room * room / (live_bytes * live_bytes);
  return 1 / (1 + square * square);
}

}  // namespace

MemoryDemand load_demand(const ArrayTraffic& array, const Reach& reach, const Prices& prices) {
  const auto [request, tile] = covers(array, reach);
  return {.load_store = prices.global_access / (warp_size * array.unit) +
                        prices.loaded_line * request.lines / line_bytes,
          .l1 = tile.lines,
          .l2 = prices.l2_loaded_lines * tile.lines +
                prices.l2_reloaded_sectors * excess(request.sectors, tile.sectors),
          .dram = prices.dram_read + prices.dram_read_gaps * (array.dram_bytes - 1) +
                  prices.dram_read_pages *
                      saturated(array.dram_pages - array.dram_bytes, 2 * array.dram_bytes) +
                  prices.dram_cut_read_lines *
                      saturated(tile.lines - array.dram_bytes, prices.most_cut_lines) +
                  prices.dram_scattered_reads * scattering(array, reach)};
}

// L2 must fetch a sector that is written in part, unless the pass has just read it.
MemoryDemand store_demand(const ArrayTraffic& array, const Reach& reach, bool is_in_place,
                          const Prices& prices) {
  const auto [request, tile] = covers(array, reach);
  return {.load_store =
              prices.global_access / (warp_size * array.unit) +
              prices.stored_line * request.lines / line_bytes +
              (prices.stored_sector +
               prices.stored_cut_sector * saturated(request.sectors - 1, prices.most_cut_sectors)) /
                  sector_bytes,
          .l2 = prices.l2_stored_lines * request.lines +
                prices.l2_cut_sectors * excess(tile.sectors, 1) +
                prices.l2_recut_sectors *
                    saturated(request.sectors - tile.sectors, prices.most_cut_sectors),
          .dram = prices.dram_write + prices.dram_written_gaps * (array.dram_bytes - 1) +
                  (is_in_place ? 0 : prices.dram_fill * array.cut_sectors) +
                  prices.dram_written_pages *
                      saturated(array.dram_pages - array.dram_bytes, 2 * array.dram_bytes) +
                  prices.dram_cut_written_lines * excess(tile.lines, array.dram_bytes) +
                  (is_in_place
                       ? 0
                       : prices.dram_cut_sectors * saturated(tile.sectors - array.dram_bytes, 1))};
}

double missed_share(double live_bytes, const DeviceDescription& device, const Prices& prices) {
  return lost_share(live_bytes, prices.l2_kept * static_cast<double>(device.l2_bytes));
}

double missed_share(const LiveBytes& live, const DeviceDescription& device, const Prices& prices) {
  if (live.weights.is_all_cold()) return missed_share(live.if_cold, device, prices);
  const double room = prices.warm_l2_kept * static_cast<double>(device.l2_bytes);
  return live.weights.mix(missed_share(live.if_cold, device, prices),
                          lost_share(live.if_warm, room));
}

// One call leaves its last writes in L2. A loop pays for all that it does not overwrite there.
double evicted_share(const LiveBytes& live, const DeviceDescription& device, const Prices& prices) {
  const auto l2_bytes = static_cast<double>(device.l2_bytes);
  const double fills = live.if_cold / (prices.l2_absorbed * l2_bytes);
  const double if_cold = 1 - 1 / std::sqrt(1 + fills * fills);
  if (live.weights.is_all_cold()) return if_cold;
  return live.weights.mix(if_cold, lost_share(live.if_warm, prices.warm_l2_absorbed * l2_bytes));
}

}  // namespace kilnfft::detail
