#include "lib/model/cost.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "lib/model/cost_parameters.hpp"
#include "lib/model/layout.hpp"
#include "lib/model/occupancy.hpp"

namespace kilnfft::detail {
namespace {

using device::Action;

constexpr int sector_bytes = 32;
constexpr int line_bytes = 128;

constexpr auto stored_powers = [] {
  std::array<int, max_radix + 1> counts{};
  for (int radix = 2; radix <= max_radix; ++radix)
    counts[radix] = device::StoredPowers(radix).count();
  return counts;
}();

// What one tile demands, added up stage by stage.
class TileDemand {
 public:
  TileDemand(const DeviceDescription& device, const Schedule& schedule, const Traffic& traffic,
             const KernelSpec& kernel)
      : schedule_(schedule),
        traffic_(traffic),
        is_interpreted_(!is_fixed(kernel.family)),
        registers_(kernel.registers),
        near_elements_(prefetch_window(device) / element_bytes(schedule.precision)),
        bytes_(element_bytes(schedule.precision)),
        length_(schedule.length()),
        warps_(schedule.threads / warp_size),
        arithmetic_weight_(schedule.precision == Precision::f32
                               ? 1
                               : 1 + cost::fp64_share * (device.fp32_to_fp64_ratio - 1)),
        instructions_(warps_ *
                      (is_interpreted_ ? cost::interpreted_prologue : cost::fixed_prologue)) {}

  void add_stage(const StageRole& role, int codelet_instructions) {
    const int radix = schedule_.radices[role.digit];
    const int powers = stored_powers[radix];
    const bool has_time = role.digit + 1 < schedule_.radices.size() ||
                          (is_interpreted_ && !role.writes_output && role.action != Action::pivot);
    const int tables = (has_time ? 1 : 0) + (traffic_.in_columns ? 1 : 0);
    double arithmetic = codelet_instructions + (tables == 2 ? 4 * powers : 0);
    double table_loads = tables * powers;
    if (tables > 0) arithmetic += 7 * (radix - 1) - 3 * powers;
    if (role.action == Action::pivot) {
      arithmetic += codelet_instructions + 4 * radix;
      table_loads += radix;
    }
    const int spills = is_interpreted_ ? std::max(0, radix * bytes_ / 3 + 30 - registers_) : 0;
    const double per_butterfly =
        cost::spill * spills + arithmetic_weight_ * arithmetic + table_loads + 2 * radix +
        (is_interpreted_ ? cost::interpreted_butterfly + cost::interpreted_leg * radix
                         : cost::fixed_butterfly);
    const int butterflies = length_ / radix * schedule_.lanes;
    const int busy_warps = ceil_div(butterflies, warp_size);
    const int rounds = ceil_div(busy_warps, warps_);
    instructions_ += busy_warps * per_butterfly;
    latency_ += rounds * (cost::round_latency + cost::instruction_latency * per_butterfly);
    if (is_interpreted_) {
      instructions_ += warps_ * cost::interpreted_dispatch;
      latency_ += cost::interpreted_latency;
    }

    const int shared_accesses = (role.reads_input ? 0 : 1) + (role.writes_output ? 0 : 1);
    add_wavefronts(butterflies * (radix * shared_accesses * conflicts(role) + table_loads));
    if (role.reads_input) add_input(length_ / radix, rounds);
    if (schedule_.output.step == Step::scatter) {
      add_wavefronts(cost::remote_store * butterflies * radix);
    } else if (role.writes_output) {
      add_global(schedule_.output, length_ / radix, true);
    }
  }

  void add_staged_copy(bool is_store) {
    const Side& side = is_store ? schedule_.output : schedule_.input;
    if (side.step == Step::packed) {
      instructions_ += warps_ * length_ * cost::packed_element;
      add_wavefronts(length_ * schedule_.lanes);
      latency_ += is_store ? 0 : cost::load_latency;
      moved_bytes_ += static_cast<double>(length_) * filled_lanes() * bytes_;
      return;
    }
    const device::Sweep sweep = make_sweep(schedule_, side.order);
    const int batches = ceil_div<int>(static_cast<int>(sweep.steps), device::staged_batch);
    const double instructions =
        batches * device::staged_batch *
        (side.order == Order::along ? cost::staged_element : cost::staged_element_across);
    instructions_ += warps_ * instructions;
    latency_ += batches * cost::round_latency + instructions * cost::instruction_latency;
    add_wavefronts(length_ * schedule_.lanes *
                   (side.step == Step::rader ? 1 + cost::rader_conflicts : 1));
    const int run = sweep.step.index > 0 ? static_cast<int>(sweep.step.index) : warp_size;
    if (is_store) {
      add_global(side, run, true);
    } else {
      add_input(run, batches);
    }
  }

  // A table as long as the signal comes from L2.
  void add_long_table(double elements) { moved_bytes_ += cost::long_table * elements * bytes_; }

  [[nodiscard]] Demand for_tiles(double tiles, double bytes_per_cycle) const {
    const double issue = cost::cycles_per_instruction * instructions_;
    const double memory = moved_bytes_ / bytes_per_cycle;
    const double latency = cost::start_latency + latency_ + cost::own_issue * issue +
                           cost::own_load_store * load_store_ + cost::own_memory * memory;
    return {.tiles = tiles,
            .issue = tiles * std::max(issue, cost::block_start),
            .load_store = tiles * load_store_,
            .memory = tiles * memory,
            .latency = tiles * latency,
            .line_bytes = tiles * line_bytes_,
            .shared_bytes = shared_bytes_bound(schedule_)};
  }

 private:
  [[nodiscard]] double conflicts(const StageRole& role) const {
    const int banks = line_bytes / bytes_;
    const int neighbours = role.order == Order::across ? schedule_.lanes : schedule_.radices[0];
    if (neighbours % banks == 0 || (role.digit == 0 && role.order == Order::along)) return 1;
    return 1 + cost::bank_conflicts * (neighbours % 2 == 0 ? 1 : 0.5);
  }

  void add_wavefronts(double elements) {
    load_store_ += cost::cycles_per_wavefront * elements * bytes_ / line_bytes;
  }

  void add_input(int run, int waits) {
    add_global(schedule_.input, run, false);
    const bool is_scattered = schedule_.input.order == Order::across;
    latency_ += waits * (cost::load_latency + (is_scattered ? cost::scattered_load_latency : 0));
  }

  // A warp touches runs of neighbouring elements, and pays for the sectors and lines that they cut.
  void add_global(const Side& side, int spacing, bool is_store) {
    const bool is_across = side.order == Order::across;
    const int neighbours = is_across ? schedule_.lanes : spacing;
    const double run = std::min(neighbours, warp_size) * bytes_;
    const std::int64_t pitch = std::abs(is_store ? traffic_.output_pitch : traffic_.input_pitch);
    const std::int64_t starts = (neighbours | pitch) * bytes_;
    const auto waste = [&](int granule) {
      return static_cast<double>(granule - std::min<std::int64_t>(starts & -starts, granule)) / run;
    };
    const double elements = static_cast<double>(traffic_.length) * filled_lanes();
    double share = 1 + waste(sector_bytes) *
                           (is_store ? cost::wasted_store_sectors : cost::wasted_load_sectors);
    // A cluster's blocks fill their shared lines at the same time.
    if (is_across && schedule_.input.step != Step::gathered) {
      share += is_store ? cost::scattered_stores + cost::wasted_store_lines * waste(line_bytes)
                        : cost::scattered_loads + cost::wasted_load_lines * waste(line_bytes);
    }
    // Runs spread too widely for neighbouring tiles to share DRAM pages and prefetches.
    if (is_across && pitch * length_ > near_elements_) share += cost::far_runs * line_bytes / run;
    if (!is_store) line_bytes_ += (1 + waste(line_bytes)) * elements * bytes_;
    moved_bytes_ += share * elements * bytes_;
    load_store_ += cost::cycles_per_line * (1 + waste(line_bytes)) * elements * bytes_ / line_bytes;
    if (has_chirp(side.step)) {
      instructions_ += elements / warp_size * (4 * arithmetic_weight_ + 3);
      add_wavefronts(elements);
      if (traffic_.in_columns) add_long_table(elements);
    }
  }

  [[nodiscard]] double filled_lanes() const {
    const auto tiles = ceil_div<std::int64_t>(traffic_.lanes, schedule_.lanes);
    return static_cast<double>(traffic_.lanes) / static_cast<double>(tiles);
  }

  const Schedule& schedule_;
  const Traffic& traffic_;
  bool is_interpreted_;
  int registers_;
  std::int64_t near_elements_;
  int bytes_;
  int length_;
  int warps_;
  double arithmetic_weight_;
  double instructions_;
  double load_store_ = 0;
  double moved_bytes_ = 0;
  double line_bytes_ = 0;
  double latency_ = 0;
};

Demand operator+(const Demand& a, const Demand& b) {
  return {a.tiles + b.tiles,
          a.issue + b.issue,
          a.load_store + b.load_store,
          a.memory + b.memory,
          a.latency + b.latency,
          a.line_bytes + b.line_bytes,
          std::max(a.shared_bytes, b.shared_bytes)};
}

}  // namespace

Demand CostModel::demand(const KernelSpec& kernel, const Schedule& schedule,
                         const Traffic& traffic) const {
  TileDemand tile(device_, schedule, traffic, kernel);
  for (const StageRole& role : stage_roles(schedule)) {
    tile.add_stage(role, instructions_[schedule.radices[role.digit]]);
  }
  if (schedule.input.step >= Step::packed) tile.add_staged_copy(false);
  if (schedule.output.step >= Step::packed) tile.add_staged_copy(true);
  if (schedule.flow == Flow::round_trip && traffic.length == schedule.length()) {
    tile.add_long_table(schedule.length() * schedule.lanes);
  }
  const std::int64_t tiles = ceil_div<std::int64_t>(traffic.lanes, schedule.lanes) *
                             ceil_div(traffic.transforms, traffic.lanes);
  const double bytes_per_cycle = cost::dram_efficiency * device_.dram_bytes_per_second /
                                 device_.clock_hertz / device_.multiprocessors;
  return tile.for_tiles(static_cast<double>(tiles),
                        traffic.is_in_l2 ? bytes_per_cycle / cost::l2_memory : bytes_per_cycle);
}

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
  const double cycles = std::sqrt(std::sqrt(sum)) + cost::drain * demand.latency / demand.tiles;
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
