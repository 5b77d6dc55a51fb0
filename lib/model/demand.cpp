// The half of the cost model that counts: what a pass's tiles demand of a multiprocessor.
#include <algorithm>
#include <array>

#include "lib/model/cost.hpp"
#include "lib/model/cost_parameters.hpp"
#include "lib/model/occupancy.hpp"
#include "lib/model/tile_map.hpp"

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

// What one tile demands, added up axis by axis and stage by stage.
class TileDemand {
 public:
  TileDemand(const DeviceDescription& device, const Schedule& tile, const Traffic& traffic,
             const KernelSpec& kernel)
      : tile_(tile),
        traffic_(traffic),
        is_interpreted_(!is_fixed(kernel.family)),
        is_general_(kernel.variant == Variant::general),
        registers_(kernel.registers),
        near_elements_(prefetch_window(device) / element_bytes(tile.precision)),
        bytes_(element_bytes(tile.precision)),
        warps_(tile.threads / warp_size),
        arithmetic_weight_(tile.precision == Precision::f32
                               ? 1
                               : 1 + cost::fp64_share * (device.fp32_to_fp64_ratio - 1)),
        instructions_(warps_ *
                      (is_interpreted_ ? cost::interpreted_prologue : cost::fixed_prologue)) {}

  void add_axis(const Schedule& axis, std::span<const int> codelet_instructions) {
    schedule_ = &axis;
    length_ = axis.length();
    for (const StageRole& role : stage_roles(axis)) {
      add_stage(role, codelet_instructions[axis.radices[role.digit]]);
    }
    if (axis.merges()) add_exchange(false);
    if (axis.splits()) add_exchange(true);
    if (axis.input.step >= Step::packed) add_staged_copy(false);
    if (axis.output.step >= Step::packed) add_staged_copy(true);
    if (axis.flow == Flow::round_trip && traffic_.length == length_) {
      add_long_table(length_ * axis.lanes);
    }
  }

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
            .shared_bytes = shared_bytes_bound(tile_),
            .cold_start = phases_ * (is_interpreted_ ? cost::cold_interpreted : cost::cold_fixed)};
  }

 private:
  void add_stage(const StageRole& role, int codelet_instructions) {
    const int radix = schedule_->radices[role.digit];
    const int powers = stored_powers[radix];
    const bool has_time = role.digit + 1 < schedule_->radices.size() ||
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
    const double conversions = (role.reads_input ? conversion(traffic_.input_format) : 0) +
                               (role.writes_output ? conversion(traffic_.output_format) : 0);
    const double per_butterfly =
        conversions * radix + (is_general_ && is_interpreted_ ? cost::general_butterfly : 0) +
        (is_general_ || tile_.is_box() ? cost::flexible_butterfly : 0) + cost::spill * spills +
        arithmetic_weight_ * arithmetic + table_loads + 2 * radix +
        (is_interpreted_ ? cost::interpreted_butterfly + cost::interpreted_leg * radix
                         : cost::fixed_butterfly);
    const int butterflies = length_ / radix * schedule_->lanes;
    const int busy_warps = ceil_div(butterflies, warp_size);
    const int rounds = ceil_div(busy_warps, warps_);
    instructions_ += busy_warps * per_butterfly;
    ++phases_;
    latency_ += rounds * (cost::round_latency + cost::instruction_latency * per_butterfly);
    if (is_interpreted_) {
      instructions_ += warps_ * cost::interpreted_dispatch;
      latency_ += cost::interpreted_latency;
    }

    const int shared_accesses = (role.reads_input ? 0 : 1) + (role.writes_output ? 0 : 1);
    add_wavefronts(butterflies * (radix * shared_accesses * conflicts(role) + table_loads));
    if (role.reads_input) add_input(length_ / radix, rounds);
    if (schedule_->output.step == Step::scatter) {
      add_wavefronts(cost::remote_store * butterflies * radix);
    } else if (role.writes_output) {
      add_global(schedule_->output, length_ / radix, true);
    }
  }

  void add_exchange(bool is_split) {
    const Side& side = is_split ? schedule_->output : schedule_->input;
    const device::Sweep<> sweep = make_pair_sweeps(*schedule_)[0];
    const int pairs = ceil_div(length_, 2) * schedule_->lanes;
    const int steps = static_cast<int>(sweep.steps);
    const int run = static_cast<int>(sweep.step.index > 0 ? sweep.step.index : sweep.lane_length);
    const int batches = is_interpreted_ ? ceil_div(steps, device::pair_batch) : 1;
    const double per_pair = 14 * arithmetic_weight_ +
                            (is_interpreted_ ? cost::interpreted_pair : cost::fixed_pair) +
                            (tile_.arrangement == Arrangement::mirrored ? cost::mirrored_pair : 0);
    const int slots = is_interpreted_ ? batches * device::pair_batch : steps;
    instructions_ += warps_ * slots * per_pair;
    latency_ += batches * cost::round_latency + slots * per_pair * cost::instruction_latency;
    ++phases_;
    const bool is_resident = side.step == Step::resident_paired;
    add_wavefronts(pairs * (is_resident ? 6 : 4));
    if (is_resident) return;
    if (is_split) {
      add_global(side, run, true);
    } else {
      add_input(run, batches);
    }
  }

  void add_staged_copy(bool is_store) {
    const Format format = is_store ? traffic_.output_format : traffic_.input_format;
    ++phases_;
    const Side& side = is_store ? schedule_->output : schedule_->input;
    if (side.step == Step::packed) {
      instructions_ += warps_ * length_ * cost::packed_element;
      add_wavefronts(length_ * schedule_->lanes);
      latency_ += is_store ? 0 : cost::load_latency;
      moved_bytes_ += static_cast<double>(length_) * filled_lanes() * stored_bytes(format);
      return;
    }
    const device::Sweep<> sweep = make_sweep(*schedule_, side.order);
    const int batches = ceil_div<int>(static_cast<int>(sweep.steps), device::staged_batch);
    const double instructions =
        batches * device::staged_batch *
        (3 * conversion(format) +
         (side.order == Order::along ? cost::staged_element : cost::staged_element_across));
    instructions_ += warps_ * instructions;
    latency_ += batches * cost::round_latency + instructions * cost::instruction_latency;
    add_wavefronts(length_ * schedule_->lanes *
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

  // Instructions for each element, beyond one access.
  static double conversion(Format format) {
    return (format.is_narrow ? 2 : 0) + (format.moves_scalars() ? 3 : 0);
  }

  // On average, as an odd real transform moves only half of each array that it stands for.
  [[nodiscard]] int stored_bytes(Format format) const {
    const bool is_halved = format.form == Form::real || format.form == Form::cropped;
    return (format.is_narrow ? 4 : bytes_) / (is_halved ? 2 : 1);
  }

  [[nodiscard]] double conflicts(const StageRole& role) const {
    if (tile_.is_box() && !role.reads_input && !role.writes_output) return 1;
    const int banks = bank_count(tile_.precision);
    const int neighbours = role.order == Order::across ? schedule_->lanes : schedule_->radices[0];
    if (neighbours % banks == 0 || (role.digit == 0 && role.order == Order::along)) return 1;
    return 1 + cost::bank_conflicts * (neighbours % 2 == 0 ? 1 : 0.5);
  }

  void add_wavefronts(double elements) {
    load_store_ += cost::cycles_per_wavefront * elements * bytes_ / line_bytes;
  }

  void add_input(int run, int waits) {
    add_global(schedule_->input, run, false);
    const bool is_scattered = schedule_->input.order == Order::across;
    latency_ += waits * (cost::load_latency + (is_scattered ? cost::scattered_load_latency : 0));
  }

  // A warp touches runs of neighbouring elements, and pays for the sectors and lines that they cut.
  void add_global(const Side& side, int spacing, bool is_store) {
    const bool is_across = side.order == Order::across;
    const Format format = is_store ? traffic_.output_format : traffic_.input_format;
    const int unit = format.unit_bytes(bytes_);
    const bool is_mirrored = tile_.arrangement == Arrangement::mirrored && is_across;
    const int neighbours =
        is_across ? std::max(1, schedule_->lanes / (is_mirrored ? 2 : 1)) : spacing;
    const double run = std::min(neighbours, warp_size) * unit;
    const std::int64_t pitch = std::abs(is_store ? traffic_.output_pitch : traffic_.input_pitch);
    const bool is_shifted = is_mirrored || side.step == Step::paired;
    const std::int64_t starts = (neighbours | pitch | (is_shifted ? 1 : 0)) * unit;
    const auto waste = [&](int granule) {
      return static_cast<double>(granule - std::min<std::int64_t>(starts & -starts, granule)) / run;
    };
    const double elements = static_cast<double>(traffic_.length) * filled_lanes();
    const double bytes = elements * stored_bytes(format);
    double share = 1 + waste(sector_bytes) *
                           (is_store ? cost::wasted_store_sectors : cost::wasted_load_sectors);
    // A cluster's blocks fill their shared lines at the same time, and a box shares none.
    const bool is_scattered =
        is_across && schedule_->input.step != Step::gathered && !tile_.is_box();
    const double cut_lines =
        (is_store ? cost::wasted_store_lines : cost::wasted_load_lines) * waste(line_bytes);
    // Runs spread too widely for neighbouring tiles to share DRAM pages and prefetches.
    const double far = pitch * length_ > near_elements_ ? cost::far_runs * line_bytes / run : 0;
    if (is_scattered) {
      share +=
          (is_store ? cost::scattered_stores : cost::scattered_loads) + std::max(cut_lines, far);
    }
    if (!is_store) line_bytes_ += (1 + waste(line_bytes)) * bytes;
    moved_bytes_ += share * bytes;
    load_store_ += cost::cycles_per_line * (1 + waste(line_bytes)) * bytes / line_bytes;
    if (has_chirp(side.step)) {
      instructions_ += elements / warp_size * (4 * arithmetic_weight_ + 3);
      add_wavefronts(elements);
      if (traffic_.in_columns) add_long_table(elements);
    }
  }

  [[nodiscard]] double filled_lanes() const {
    const auto tiles = ceil_div<std::int64_t>(traffic_.lanes, tile_.lanes);
    return static_cast<double>(traffic_.lanes) / static_cast<double>(tiles);
  }

  const Schedule& tile_;
  const Schedule* schedule_ = nullptr;  // of the axis that is being added
  const Traffic& traffic_;
  bool is_interpreted_;
  bool is_general_;
  int registers_;
  std::int64_t near_elements_;
  int bytes_;
  int length_ = 1;
  int phases_ = 0;
  int warps_;
  double arithmetic_weight_;
  double instructions_;
  double load_store_ = 0;
  double moved_bytes_ = 0;
  double line_bytes_ = 0;
  double latency_ = 0;
};

}  // namespace

Demand CostModel::demand(const KernelSpec& kernel, const Schedule& schedule,
                         const Traffic& traffic) const {
  TileDemand tile(device_, schedule, traffic, kernel);
  for (const Schedule& axis : axis_schedules(schedule)) tile.add_axis(axis, instructions_);
  const std::int64_t tiles = ceil_div<std::int64_t>(traffic.lanes, schedule.lanes) *
                             ceil_div(traffic.transforms, traffic.lanes);
  const double bytes_per_cycle = cost::dram_efficiency * device_.dram_bytes_per_second /
                                 device_.clock_hertz / device_.multiprocessors;
  return tile.for_tiles(static_cast<double>(tiles),
                        traffic.is_in_l2 ? bytes_per_cycle / cost::l2_memory : bytes_per_cycle);
}

}  // namespace kilnfft::detail
