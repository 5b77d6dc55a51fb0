#include "lib/model/cost.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "lib/model/memory_demand.hpp"
#include "lib/model/occupancy.hpp"

namespace kilnfft::detail {
namespace {

Demand operator+(const Demand& a, const Demand& b) {
  return {.tiles = a.tiles + b.tiles,
          .issue = a.issue + b.issue,
          .load_store = a.load_store + b.load_store,
          .latency = a.latency + b.latency,
          .cold_start = a.cold_start + b.cold_start,
          .l1 = a.l1 + b.l1,
          .l2 = a.l2 + b.l2,
          .dram = a.dram + b.dram,
          .passing = a.passing + b.passing,
          .shared_bytes = std::max(a.shared_bytes, b.shared_bytes)};
}

// The 4-norm.
template <class... Times>
double soft_maximum(Times... times) {
  return std::sqrt(std::sqrt(((times * times * times * times) + ...)));
}

}  // namespace

CostModel::CostModel(const CostTable& table, std::span<const int> instructions,
                     std::span<const KernelSpec> kernels)
    : device(table.card),
      ceilings(table.ceilings),
      prices(table.prices),
      factors(kernels.size()),
      instructions_(instructions),
      kernels_(kernels) {
  for (std::size_t i = 0; i < kernels.size() && !table.kernels.empty(); ++i) {
    const auto entry = table.kernels.find(kernels[i].name());
    if (entry != table.kernels.end()) factors[i] = entry->second;
  }
}

CostTable CostModel::table() const {
  CostTable made{device, ceilings, prices};
  for (std::size_t i = 0; i < kernels_.size(); ++i) made.kernels[kernels_[i].name()] = factors[i];
  return made;
}

const KernelFactors& CostModel::factors_of(const KernelSpec& kernel) const {
  static const KernelFactors unmeasured;
  const bool is_known = !std::less{}(&kernel, kernels_.data()) &&
                        std::less{}(&kernel, kernels_.data() + kernels_.size());
  return is_known ? factors[&kernel - kernels_.data()] : unmeasured;
}

double CostModel::microseconds(const KernelSpec& kernel, int threads, const Demand& demand,
                               const Occasion& occasion) const {
  const int room = resident_blocks(device, threads, kernel.registers, demand.shared_bytes);
  if (room == 0) return never;

  // The busiest multiprocessor sets the pace, but memory serves them all.
  const double most_tiles = std::ceil(demand.tiles / device.multiprocessors);
  const double resident = std::min<double>(room, most_tiles);
  const double exact_waves = most_tiles / resident;
  const double waves =
      exact_waves + std::min(prices.last_wave, 1.0) * (std::ceil(exact_waves) - exact_waves);
  // A load holds its lines in L1 until it returns, and L1 is what shared memory leaves.
  constexpr int carve_out_step = 32 << 10;
  const double unused =
      device.shared_bytes_per_multiprocessor - resident * (demand.shared_bytes + 1024);
  const double l1_bytes = (1 + std::floor(std::max(unused, 0.0) / carve_out_step)) * carve_out_step;

  const double cycle = 1e6 / device.clock_hertz;
  const double busiest = cycle * most_tiles / demand.tiles;
  const double chain = cycle * demand.latency / demand.tiles;
  const double running =
      soft_maximum(busiest * demand.issue, busiest * demand.load_store, waves * chain,
                   busiest * demand.l1 * prices.line_latency / l1_bytes,
                   busiest * demand.l2 / prices.port_bytes_per_cycle,
                   memory_microseconds(demand.l2, demand.dram));
  return with_launches(running + prices.drain * chain, occasion) +
         cycle * demand.cold_start * (occasion.follows ? prices.cold_following : 1);
}

double CostModel::microseconds(const KernelSpec& kernel, int threads, const Demand& producer,
                               const Demand& consumer, const Occasion& occasion) const {
  Demand both = producer + consumer;
  if (kernel.family == Family::cluster) {
    if (cluster_blocks(kernel.schedule, kernel.consumer) > device.max_cluster_blocks())
      return never;
    both.tiles = consumer.tiles;
    both.dram *= prices.cluster_memory;
    both.latency += both.tiles * prices.cluster_latency;
    return microseconds(kernel, threads, both, occasion);
  }

  // L2 holds a unit, and the producer's head start, which grows with the tiles in progress.
  const double in_progress =
      both.shared_bytes *
      std::min<double>(both.tiles,
                       device.multiprocessors *
                           resident_blocks(device, threads, kernel.registers, both.shared_bytes));
  const double live =
      prices.unit_weight * occasion.unit_bytes + prices.progress_weight * in_progress;
  both.dram += both.passing * missed_share(live, device, prices);
  if (occasion.has_ring) both.l2 *= prices.ring_memory;
  both.latency += both.tiles * prices.fused_latency;
  const double waiting = 1e6 / device.clock_hertz * prices.fused_drain * both.latency / both.tiles;
  return occasion.times * (prices.clearing_microseconds + waiting) +
         microseconds(kernel, threads, both, occasion);
}

// Two of the passes may share a launch, and a member's other passes may find it in L2.
double CostModel::least_microseconds(const Bulk& data, int passes, const Occasion& occasion) const {
  const double stored = data.input_bytes + data.output_bytes;
  const double between =
      2 * std::max(passes - 2, 0) * data.bytes * missed_share(data.member_bytes, device, prices);
  const double dram =
      prices.dram_read * data.input_bytes *
          missed_share(data.is_cold ? cold : data.input_bytes, device, prices) +
      prices.dram_write *
          (data.output_bytes * evicted_share(data.output_bytes, device, prices) + between);
  const double l2 = (stored / 2 + (passes - 1) * data.bytes) *
                    (prices.l2_loaded_sectors + prices.l2_loaded_lines + prices.l2_stored_sectors +
                     prices.l2_stored_lines);
  const double chains =
      passes * 1e6 / device.clock_hertz * (prices.load_latency + prices.start_latency);
  const double starts = (passes - 1) * prices.next_launch * ceilings.next_launch_microseconds;
  return with_launches(
      soft_maximum(memory_microseconds(l2, dram), chains) + prices.drain * chains + starts,
      occasion);
}

double CostModel::dram_trips(const Traffic& first, const Occasion& occasion) const {
  return missed_share(first.input.live_bytes, device, prices) +
         (occasion.units > 0
              ? missed_share(prices.unit_weight * occasion.unit_bytes, device, prices)
              : 0);
}

double CostModel::memory_microseconds(double l2_bytes, double dram_bytes) const {
  return 1e6 * soft_maximum(l2_bytes / ceilings.l2_bytes_per_second,
                            dram_bytes / ceilings.dram_bytes_per_second);
}

double CostModel::with_launches(double microseconds, const Occasion& occasion) const {
  const double next = prices.next_launch * ceilings.next_launch_microseconds;
  const double first = prices.first_launch * ceilings.launch_microseconds;
  return occasion.times * microseconds + std::max(occasion.times - 1, 0.0) * next +
         (occasion.follows ? next : first);
}

}  // namespace kilnfft::detail
