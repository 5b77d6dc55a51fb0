// The part of the cost model that counts what a pass's tiles demand of a multiprocessor.
#include <algorithm>
#include <array>

#include "lib/model/cost.hpp"
#include "lib/model/memory_demand.hpp"
#include "lib/model/occupancy.hpp"
#include "lib/model/tile_map.hpp"

namespace kilnfft::detail {
namespace {

using device::Action;

constexpr auto stored_powers = [] {
  std::array<int, max_radix + 1> counts{};
  for (int radix = 2; radix <= max_radix; ++radix)
    counts[radix] = device::StoredPowers(radix).count();
  return counts;
}();

// The instructions of one kernel's butterflies.
class Butterflies {
 public:
  Butterflies(const CostModel& model, const KernelSpec& kernel, std::span<const int> codelets)
      : prices_(model.prices),
        kernel_(kernel),
        factors_(model.factors_of(kernel)),
        codelets_(codelets),
        arithmetic_weight_(kernel.precision == Precision::f32
                               ? 1
                               : 1 + prices_.fp64_share * (model.device.fp32_to_fp64_ratio - 1)) {}

  [[nodiscard]] double arithmetic_weight() const { return arithmetic_weight_; }
  [[nodiscard]] const KernelFactors& factors() const { return factors_; }

  // With twiddles from 0, 1 or 2 tables.
  [[nodiscard]] double instructions(int radix, int tables, bool pivots) const {
    const int powers = stored_powers[radix];
    int arithmetic = codelets_[radix] + (tables == 2 ? 4 * powers : 0);
    if (tables > 0) arithmetic += 7 * (radix - 1) - 3 * powers;
    if (pivots) arithmetic += codelets_[radix] + 4 * radix;
    const double own =
        arithmetic_weight_ * arithmetic + table_loads(radix, tables, pivots) + 2 * radix;
    const bool is_general = kernel_.variant == Variant::general;
    if (is_fixed(kernel_.family)) {
      const bool is_flexible = is_general || kernel_.schedule.is_box();
      return own + prices_.fixed_butterfly + (is_flexible ? prices_.flexible_butterfly : 0);
    }
    const int missing_registers =
        radix * element_bytes(kernel_.precision) / 3 + 30 - kernel_.registers;
    return own + prices_.interpreted_butterfly + prices_.interpreted_leg * radix +
           (is_general ? prices_.general_butterfly : 0) +
           prices_.spill * std::max(0, missing_registers);
  }

  static int table_loads(int radix, int tables, bool pivots) {
    return tables * stored_powers[radix] + (pivots ? radix : 0);
  }

  [[nodiscard]] double measured_factor(int radix, int place) const {
    return radix < std::ssize(factors_.stages) ? factors_.stages[radix][place] : 1;
  }

 private:
  const Prices& prices_;
  const KernelSpec& kernel_;
  const KernelFactors& factors_;
  std::span<const int> codelets_;
  double arithmetic_weight_;
};

// What one tile demands, added up axis by axis and stage by stage.
class TileDemand {
 public:
  TileDemand(const CostModel& model, const KernelSpec& kernel, const Butterflies& butterflies,
             const Schedule& tile, const Traffic& traffic)
      : model_(model),
        prices_(model.prices),
        butterflies_(butterflies),
        tile_(tile),
        traffic_(traffic),
        is_interpreted_(!is_fixed(kernel.family)),
        bytes_(element_bytes(tile.precision)),
        warps_(tile.threads / warp_size),
        tiles_(static_cast<double>(ceil_div<std::int64_t>(traffic.lanes, tile.lanes)) *
               static_cast<double>(traffic.transforms) / static_cast<double>(traffic.lanes)),
        filled_lanes_(static_cast<double>(traffic.transforms) / tiles_),
        instructions_(warps_ *
                      (is_interpreted_ ? prices_.interpreted_prologue : prices_.fixed_prologue)) {}

  void add_axis(const Schedule& axis) {
    axis_ = &axis;
    length_ = axis.length();
    const double filled = filled_lanes_ / tile_.lanes;
    busy_lanes_ = axis.input.order == Order::along ? filled * axis.lanes : axis.lanes;
    for (int stage = 0; stage < stage_count(axis); ++stage) add_stage(stage_role(axis, stage));
    if (axis.merges()) add_exchange(false);
    if (axis.splits()) add_exchange(true);
    if (axis.input.step >= Step::packed) add_staged_copy(false);
    if (axis.output.step >= Step::packed) add_staged_copy(true);
    if (axis.flow == Flow::round_trip) add_table(length_ * axis.lanes, filter_bytes());
  }

  [[nodiscard]] Demand total() const {
    const KernelFactors& factors = butterflies_.factors();
    const double issue = prices_.cycles_per_instruction * instructions_;
    const double latency = prices_.start_latency + latency_ + prices_.own_issue * issue +
                           prices_.own_load_store * load_store_ +
                           prices_.own_memory * l2_ / prices_.port_bytes_per_cycle;
    const double work = tiles_ * factors.work;
    const double memory = tiles_ * factors.memory;
    return {.tiles = tiles_,
            .issue = work * std::max(issue, prices_.block_start),
            .load_store = work * load_store_,
            .latency = work * latency,
            .cold_start = factors.start * cold_start_,
            .l1 = work * l1_,
            .l2 = memory * l2_,
            .dram = memory * dram_,
            .passing = memory * passing_,
            .shared_bytes = shared_bytes_bound(tile_)};
  }

 private:
  void add_phase(double code) {
    cold_start_ += (is_interpreted_ ? prices_.cold_interpreted : prices_.cold_fixed) +
                   prices_.cold_instruction * code;
  }

  void add_stage(const StageRole& role) {
    const int radix = axis_->radices[role.digit];
    const bool pivots = role.action == Action::pivot;
    const bool has_time = role.digit + 1 < axis_->radices.size() ||
                          (is_interpreted_ && !role.writes_output && !pivots);
    const int tables = (has_time ? 1 : 0) + (traffic_.columns > 1 ? 1 : 0);
    const double conversions = (role.reads_input ? conversion(traffic_.input) : 0) +
                               (role.writes_output ? conversion(traffic_.output) : 0);
    const double code = butterflies_.instructions(radix, tables, pivots) *
                            butterflies_.measured_factor(radix, place_of(role)) +
                        conversions * radix;
    const int per_lane = length_ / radix;
    const int count = per_lane * axis_->lanes;
    const int busy_warps = ceil_div(static_cast<int>(per_lane * busy_lanes_), warp_size);
    const int rounds = ceil_div(busy_warps, warps_);
    instructions_ += busy_warps * code;
    add_phase(code);
    latency_ += rounds * (prices_.round_latency + prices_.instruction_latency * code);
    if (is_interpreted_) {
      instructions_ += warps_ * prices_.interpreted_dispatch;
      latency_ += prices_.interpreted_latency;
    }

    const int shared_accesses = (role.reads_input ? 0 : 1) + (role.writes_output ? 0 : 1);
    add_shared(count * radix * shared_accesses * conflicts(role));
    load_store_ += prices_.table_wavefront * count *
                   Butterflies::table_loads(radix, tables, pivots) * bytes_ / line_bytes;
    if (role.reads_input) add_input(per_lane, rounds);
    if (axis_->output.step == Step::scatter) {
      add_shared(prices_.remote_store * count * radix);
    } else if (role.writes_output) {
      add_output(per_lane);
    }
  }

  // An index of StageFactors.
  [[nodiscard]] int place_of(const StageRole& role) const {
    if (role.reads_input) return 0;
    if (role.writes_output) return 2;
    const bool convolves = tile_.flow != Flow::descend || has_chirp(tile_.input.step);
    return convolves ? static_cast<int>(role.action) : 1;
  }

  void add_exchange(bool is_split) {
    const Side& side = is_split ? axis_->output : axis_->input;
    const SweepShape sweep = pair_sweep_shape(*axis_);
    const int pairs = ceil_div(length_, 2) * axis_->lanes;
    const int batches = is_interpreted_ ? ceil_div(sweep.steps, device::pair_batch) : 1;
    const double per_pair =
        14 * butterflies_.arithmetic_weight() +
        (is_interpreted_ ? prices_.interpreted_pair : prices_.fixed_pair) +
        (tile_.arrangement == Arrangement::mirrored ? prices_.mirrored_pair : 0);
    const int slots = is_interpreted_ ? batches * device::pair_batch : sweep.steps;
    instructions_ += warps_ * slots * per_pair;
    latency_ += batches * prices_.round_latency + slots * per_pair * prices_.instruction_latency;
    add_phase(per_pair * (is_interpreted_ ? device::pair_batch : slots));
    const bool is_resident = side.step == Step::resident_paired;
    add_shared(pairs * (is_resident ? 6 : 4));
    if (is_resident) return;
    if (is_split || is_only_exchange(tile_)) add_output(sweep.run);
    if (!is_split || is_only_exchange(tile_)) add_input(sweep.run, batches);
  }

  void add_staged_copy(bool is_store) {
    const Side& side = is_store ? axis_->output : axis_->input;
    int run = length_;
    int waits = 1;
    if (side.step == Step::packed) {
      instructions_ += warps_ * length_ * prices_.packed_element;
      add_phase(length_ * prices_.packed_element);
    } else {
      const SweepShape sweep = sweep_shape(*axis_, side.order);
      run = sweep.run;
      waits = ceil_div(sweep.steps, device::staged_batch);
      const double code =
          device::staged_batch *
          (3 * conversion(is_store ? traffic_.output : traffic_.input) +
           (side.order == Order::along ? prices_.staged_element : prices_.staged_element_across));
      instructions_ += warps_ * waits * code;
      latency_ += waits * (prices_.round_latency + code * prices_.instruction_latency);
      add_phase(code);
    }
    add_shared(length_ * axis_->lanes *
               (side.step == Step::rader ? 1 + prices_.rader_conflicts : 1));
    if (is_store) {
      add_output(run);
    } else {
      add_input(run, waits);
    }
  }

  // Instructions for each element, beyond one access.
  [[nodiscard]] double conversion(const Port& port) const {
    return (port.format.is_narrow ? prices_.narrow_access : 0) +
           (port.format.moves_scalars() ? prices_.scalar_access : 0);
  }

  [[nodiscard]] double conflicts(const StageRole& role) const {
    if (tile_.is_box() && !role.reads_input && !role.writes_output) return 1;
    const int banks = bank_count(tile_.precision);
    const int neighbours = role.order == Order::across ? axis_->lanes : axis_->radices[0];
    if ((neighbours & (banks - 1)) == 0 || (role.digit == 0 && role.order == Order::along))
      return 1;
    return 1 + prices_.bank_conflicts * (neighbours % 2 == 0 ? 1 : 0.5);
  }

  void add_shared(double elements) {
    load_store_ += prices_.shared_wavefront * elements * bytes_ / line_bytes;
  }

  [[nodiscard]] double filter_bytes() const {
    return std::max<double>(traffic_.filter_bytes, length_ * bytes_);
  }

  // A table comes from L2 as far as L1 cannot hold it.
  void add_table(double elements, double table_bytes) {
    constexpr double l1_bytes = 64 << 10;
    l2_ += prices_.l2_long_table * elements * bytes_ * table_bytes / (table_bytes + l1_bytes);
  }

  void add_input(int run, int waits) {
    const Port& port = traffic_.input;
    const double bytes = wanted_bytes(port, axis_->input);
    const MemoryDemand each = load_demand(port, reach(axis_->input, run), prices_);
    const double missed =
        port.is_passing ? 0 : missed_share(port.live_bytes, model_.device, prices_);
    const double unprefetched = 1 - traffic_.prefetched;
    load_store_ += bytes * each.load_store;
    l1_ += bytes * each.l1;
    l2_ += bytes * (each.l2 + prices_.l2_prefetch * traffic_.prefetched);
    dram_ += bytes * missed * (each.dram + prices_.dram_unprefetched * unprefetched);
    if (port.is_passing) passing_ += bytes * each.dram;
    latency_ +=
        waits * (prices_.load_latency + prices_.miss_latency * missed * unprefetched +
                 (axis_->input.order == Order::across ? prices_.scattered_load_latency : 0));
  }

  void add_output(int run) {
    const Port& port = traffic_.output;
    const double bytes = wanted_bytes(port, axis_->output);
    const MemoryDemand each = store_demand(port, reach(axis_->output, run), prices_);
    load_store_ += bytes * each.load_store;
    l2_ += bytes * each.l2;
    if (port.is_passing) {
      passing_ += bytes * each.dram;
    } else {
      dram_ += bytes * each.dram * evicted_share(port.live_bytes, model_.device, prices_);
    }
  }

  // Adds the chirp's work too.
  double wanted_bytes(const Port& port, const Side& side) {
    const double elements = static_cast<double>(traffic_.length) * filled_lanes_;
    if (has_chirp(side.step)) {
      instructions_ +=
          elements / warp_size * prices_.chirped_element * butterflies_.arithmetic_weight();
      load_store_ += prices_.table_wavefront * elements * bytes_ / line_bytes;
      add_table(elements, filter_bytes() / 2);
    }
    return elements * port.accesses * port.unit;
  }

  [[nodiscard]] Reach reach(const Side& side, int run) const {
    // Mirrored lanes are two runs of columns.
    const bool is_mirrored = tile_.arrangement == Arrangement::mirrored || is_only_exchange(tile_);
    const std::int64_t lanes =
        tile_.is_box() ? axis_->lanes : std::min<std::int64_t>(axis_->lanes, traffic_.lanes);
    return {.order = side.order,
            .length = tile_.is_box() ? length_ : traffic_.length,
            .lanes = is_mirrored && side.order == Order::across ? (lanes + 1) / 2 : lanes,
            .run = run,
            .is_shifted = is_mirrored || side.step == Step::paired};
  }

  const CostModel& model_;
  const Prices& prices_;
  const Butterflies& butterflies_;
  const Schedule& tile_;
  const Traffic& traffic_;
  bool is_interpreted_;
  int bytes_;
  int warps_;
  double tiles_;
  double filled_lanes_;  // on average

  const Schedule* axis_ = nullptr;  // that is being added
  int length_ = 1;
  double busy_lanes_ = 1;

  double instructions_;
  double load_store_ = 0;
  double latency_ = 0;
  double cold_start_ = 0;
  double l1_ = 0;
  double l2_ = 0;
  double dram_ = 0;
  double passing_ = 0;
};

}  // namespace

Demand CostModel::demand(const KernelSpec& kernel, const Schedule& schedule,
                         const Traffic& traffic) const {
  const Butterflies butterflies(*this, kernel, instructions_);
  TileDemand tile(*this, kernel, butterflies, schedule, traffic);
  if (schedule.is_box()) {
    for (const Schedule& axis : axis_schedules(schedule)) tile.add_axis(axis);
  } else {
    tile.add_axis(schedule);
  }
  return tile.total();
}

double CostModel::point_instructions(const KernelSpec& kernel, int radix) const {
  const Butterflies butterflies(*this, kernel, instructions_);
  return butterflies.instructions(radix, 1, false) * butterflies.measured_factor(radix, 1) / radix;
}

}  // namespace kilnfft::detail
