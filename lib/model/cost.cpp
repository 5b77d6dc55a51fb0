#include "lib/model/cost.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "lib/model/cost_parameters.hpp"
#include "lib/model/occupancy.hpp"

namespace kilnfft::detail {
namespace {

Demand operator+(const Demand& a, const Demand& b) {
  return {a.tiles + b.tiles,
          a.issue + b.issue,
          a.load_store + b.load_store,
          a.memory + b.memory,
          a.latency + b.latency,
          a.line_bytes + b.line_bytes,
          std::max(a.shared_bytes, b.shared_bytes),
          a.cold_start + b.cold_start};
}

}  // namespace

double CostModel::microseconds(const KernelSpec& kernel, int threads, const Demand& demand) const {
  const int room = resident_blocks(device_, threads, kernel.registers, demand.shared_bytes);
  if (room == 0) return std::numeric_limits<double>::infinity();

  // The busiest multiprocessor sets the pace, but memory serves them all.
  const double most_tiles = std::ceil(demand.tiles / device_.multiprocessors);
  const double busiest = most_tiles / demand.tiles;
  const double resident = std::min<double>(room, most_tiles);
  // A load holds its lines in L1 until it returns, and L1 is what shared memory leaves.
  constexpr int carve_out_step = 32 << 10;
  const double unused =
      device_.shared_bytes_per_multiprocessor - resident * (demand.shared_bytes + 1024);
  const double l1_bytes = (1 + std::floor(std::max(unused, 0.0) / carve_out_step)) * carve_out_step;
  // The 4-norm is the soft maximum.
  double sum = 0;
  for (const double cycles :
       {demand.issue * busiest, demand.load_store * busiest, demand.latency * busiest / resident,
        demand.line_bytes * busiest * cost::line_latency / l1_bytes,
        demand.memory / device_.multiprocessors}) {
    sum += cycles * cycles * cycles * cycles;
  }
  const double cycles =
      std::sqrt(std::sqrt(sum)) + demand.cold_start + cost::drain * demand.latency / demand.tiles;
  return cost::launch_microseconds + 1e6 * cycles / device_.clock_hertz;
}

double CostModel::least_microseconds(const DeviceDescription& device, double bytes, int passes) {
  const double copy = 1e6 * bytes / (cost::dram_efficiency * device.dram_bytes_per_second);
  return (passes - 2 + cost::least_two_passes) * copy + passes * cost::launch_microseconds;
}

double CostModel::cluster_microseconds(const KernelSpec& kernel, std::int64_t rows) const {
  const int blocks = cluster_blocks(kernel.schedule, kernel.consumer);
  if (blocks > device_.max_cluster_blocks()) return std::numeric_limits<double>::infinity();
  const int digits = kernel.schedule.length();
  const int columns = kernel.consumer.length();
  const Demand scatter =
      demand(kernel, kernel.schedule, {rows * columns, columns, digits, columns, columns, true});
  const Demand gather =
      demand(kernel, kernel.consumer, {rows * digits, digits, columns, digits, digits});
  Demand both = scatter + gather;
  both.tiles = gather.tiles;
  both.memory *= cost::cluster_memory;
  both.latency += both.tiles * cost::cluster_latency;
  return microseconds(kernel, kernel.schedule.threads, both);
}

double CostModel::fused_microseconds(const KernelSpec& kernel, int threads, const Demand& producer,
                                     const Demand& consumer, std::int64_t unit_bytes) const {
  Demand both = producer + consumer;
  // L2 holds a unit, and the producer's head start, which grows with the tiles in progress.
  const double in_progress = static_cast<double>(both.shared_bytes) * device_.multiprocessors *
                             resident_blocks(device_, threads, kernel.registers, both.shared_bytes);
  const double share = (cost::unit_weight * static_cast<double>(unit_bytes) + in_progress) /
                       static_cast<double>(device_.l2_bytes);
  both.memory *= cost::fused_memory + cost::l2_overflow * share * share * share;
  both.latency += both.tiles * cost::fused_latency;
  return cost::clearing_microseconds + microseconds(kernel, threads, both);
}

}  // namespace kilnfft::detail
