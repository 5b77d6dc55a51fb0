// The part of the cost model that counts what a pass's tiles demand of a multiprocessor.
#include <algorithm>
#include <cmath>

#include "lib/model/cost/cost_model.hpp"
#include "lib/model/cost/kernel_code.hpp"
#include "lib/model/cost/memory_demand.hpp"
#include "lib/model/kernel/box.hpp"
#include "lib/model/kernel/occupancy.hpp"
#include "lib/model/kernel/tile_map.hpp"

namespace kilnfft::detail {
namespace {

using device::Action;

// What one tile demands, added up stage by stage.
class TileDemand {
 public:
  TileDemand(const CostModel& model, const KernelSpec& kernel, const KernelCode& code,
             const Schedule& tile, const Traffic& traffic)
      : model_(model),
        prices_(model.prices),
        kernel_(kernel),
        code_(code),
        tile_(tile),
        traffic_(traffic),
        is_flexible_(!code.is_interpreted && kernel.variant == Variant::general),
        length_(tile.length()),
        bytes_(element_bytes(tile.precision)),
        warps_(tile.threads / warp_size),
        lanes_(static_cast<double>(traffic.lanes) /
               static_cast<double>(ceil_div<std::int64_t>(traffic.lanes, tile.lanes))),
        instructions_(warps_ * (code.pick(prices_.fixed_prologue, prices_.plain_prologue,
                                          prices_.general_prologue, prices_.box_prologue) +
                                (has_two_passes(kernel.family) ? prices_.fused_instructions : 0))) {
  }

  void add_lanes() {
    for (int stage = 0; stage < stage_count(tile_); ++stage) add_stage(stage_role(tile_, stage));
    if (tile_.takes_bins()) add_exchange(false);
    if (tile_.makes_bins()) add_exchange(true);
    if (tile_.input.path == Path::packed || tile_.input.is_swept()) add_staged_copy(false);
    if (tile_.output.path == Path::packed || tile_.output.is_swept()) add_staged_copy(true);
    if (tile_.flow == Flow::round_trip) add_table(length_ * lanes_, filter_bytes());
    if (kernel_.pairs_in_convolution()) {
      instructions_ += length_ / 2.0 * lanes_ / warp_size * (7 * code_.arithmetic_weight + prices_.fixed_pair);
      add_shared(length_ * lanes_);
    }
  }

  void add_box() {
    const Axes axes = axes_of(tile_);
    if (tile_.blocks > 1) {
      share_ = sharing_of(tile_).share();
      latency_ +=
          prices_.cluster_latency + (tile_.input.is_buffered() ? prices_.gather_latency : 0);
    }
    for (const BoxRole& role : box_roles(tile_)) add_box_stage(axes, role);
    if (tile_.input.is_buffered()) add_runs(axes, false);
    if (tile_.output.is_buffered()) add_runs(axes, true);
  }

  [[nodiscard]] Demand total() const {
    const KernelFactors& factors = code_.factors;
    const double issue = prices_.cycles_per_instruction * instructions_;
    const double latency = prices_.start_latency + latency_ + prices_.own_load_store * load_store_ +
                           prices_.own_memory * l2_ / prices_.port_bytes_per_cycle;
    const double tiles =
        tile_.blocks * std::round(static_cast<double>(traffic_.transforms) / lanes_);
    // Large clusters leave some multiprocessors idle.
    const double waste = 1 + prices_.cluster_waste * (tile_.blocks - 1);
    const double work = tiles * factors.work * waste;
    const double memory = tiles * factors.memory;
    return {.tiles = tiles,
            .issue = work * issue,
            .load_store = work * load_store_,
            .latency = tiles * factors.latency * latency * waste,
            .cold_start = factors.start * cold_start_,
            .refetch = factors.start *
                       (body_count_ * code_.pick(prices_.refetch_fixed, prices_.refetch_plain,
                                                 prices_.refetch_general) +
                        prices_.refetch_instruction * code_size_),
            .code = code_size_,
            .lookups = tiles * lookups_,
            .tables = table_bytes_,
            .l1 = tiles * factors.latency * l1_,
            .l2 = memory * l2_,
            .dram = memory * dram_,
            .passing = memory * passing_,
            .shared_bytes = planned_shared_bytes(kernel_, tile_, model_.device),
            .bodies = bodies_};
  }

 private:
  void add_body(int place, int radix, double code) {
    if (!bodies_.insert(place, radix) && code_.is_interpreted) return;
    ++body_count_;
    code_size_ += code;
  }

  // The work between two barriers: so many rounds of the same code, and so many in all warps.
  void add_phase(double code, double rounds, double warp_rounds) {
    instructions_ +=
        warp_rounds * code + warps_ * code_.pick(prices_.fixed_stage, prices_.plain_stage,
                                                 prices_.general_stage, prices_.box_stage);
    latency_ += rounds * (prices_.round_latency + prices_.instruction_latency * code) +
                code_.pick(0, prices_.interpreted_latency, prices_.interpreted_latency,
                           prices_.box_latency);
    cold_start_ += (code_.is_interpreted ? prices_.cold_interpreted : prices_.cold_fixed) +
                   prices_.cold_instruction * code;
  }

  // A read of a table that others must wait for.
  void add_lookup(double rounds, double cycles) {
    lookups_ += rounds;
    latency_ += rounds * prices_.table_latency;
    load_store_ += cycles;
    cold_start_ += prices_.cold_table;
  }

  void add_stage(const StageRole& role) {
    const int radix = tile_.radices[role.digit];
    const bool pivots = role.action == Action::pivot;
    const bool has_time = role.digit + 1 < tile_.radices.size() ||
                          (code_.is_interpreted && !role.writes_output && !pivots);
    const bool has_columns = has_column_twiddles();
    const int per_lane = length_ / radix;
    const double butterflies = per_lane * (role.order == Order::along ? lanes_ : tile_.lanes);
    const int busy_warps = static_cast<int>(butterflies + warp_size - 1) / warp_size;
    const int rounds = ceil_div(busy_warps, warps_);
    const int place = place_of(role);
    const double code = code_.butterfly(radix, (has_time ? 1 : 0) + (has_columns ? 1 : 0), pivots) *
                            code_.measured_factor(radix, place) +
                        addressing(role, radix);
    add_body(place, radix, code);
    add_phase(code, rounds, busy_warps);

    const int table_loads = busy_warps * stored_powers[radix] * bytes_ / 8;
    const bool has_own_times = role.digit == 0 && role.order == Order::along;
    if (has_time)
      add_lookup(rounds,
                 table_loads * (has_own_times ? prices_.twiddle_load : prices_.broadcast_load));
    if (has_time) {
      int times = per_lane;
      for (int digit = 0; digit < role.digit; ++digit) times /= tile_.radices[digit];
      table_bytes_ += times * stored_powers[radix] * bytes_;
    }
    if (has_columns) {
      add_lookup(rounds, table_loads * prices_.twiddle_load);
      l2_ += prices_.l2_column_twiddles * lanes_ * stored_powers[radix] * bytes_;
    }

    const int shared_accesses = (role.reads_input ? 0 : 1) + (role.writes_output ? 0 : 1);
    add_shared(length_ * lanes_ * shared_accesses * conflicts(role));
    if (role.reads_input) add_input(per_lane, rounds);
    if (tile_.output.path == Path::scatter) {
      add_shared(prices_.remote_store * length_ * lanes_);
    } else if (role.writes_output) {
      add_output(per_lane);
    }
  }

  void add_box_stage(const Axes& axes, const BoxRole& role) {
    const int radix = axes[role.axis][role.digit];
    const StageRole ports{.reads_input = role.reads_input, .writes_output = role.writes_output};
    const bool is_end = role.reads_input || role.writes_output;
    const int row = length_of(axes[0]);
    const double elements = share_ * length_ * (is_end ? lanes_ : tile_.lanes) *
                            (role.is_cropped ? (row + 1.0) / (2 * row) : 1);
    const int busy_warps = static_cast<int>(elements / radix + warp_size - 1) / warp_size;
    const int rounds = ceil_div(busy_warps, warps_);
    const int place = place_of(ports);
    const bool crosses =
        tile_.blocks > 1 && (tile_.input.is_buffered() ? role.writes_output : role.reads_input);
    if (crosses)
      add_shared(elements * (role.reads_input ? prices_.remote_store : prices_.remote_load));
    const double code = code_.butterfly(radix, role.has_twiddles ? 1 : 0, false) *
                            code_.measured_factor(radix, place) +
                        addressing(ports, radix) + (crosses ? radix * prices_.crossing_element : 0);
    add_body(place, radix, code);
    add_phase(code, rounds, busy_warps);
    add_list(rounds, busy_warps, is_end ? 2 : 1);
    if (role.has_twiddles) {
      add_lookup(rounds, prices_.box_twiddle_load * busy_warps * stored_powers[radix] * bytes_ / 8);
      if (role.digit == 0)
        table_bytes_ += 1.0 * length_of(axes[role.axis]) / radix * stored_powers[radix] * bytes_;
    }
    add_shared(elements * (is_end ? box_conflicts(axes[0], role.writes_output) : 2));
    int run = 1;
    for (int axis = 0; axis <= role.axis; ++axis) run *= length_of(axes[axis]);
    run = crosses ? run / radix : in_own_share(run / radix);
    if (role.reads_input) add_input(run, rounds);
    if (role.writes_output) add_output(run);
  }

  void add_runs(const Axes& axes, bool is_output) {
    const Side& side = is_output ? tile_.output : tile_.input;
    const auto [crosses_members, axis, digit, spacing, legs] = run_shape(tile_, is_output);
    const double elements = share_ * length_ * lanes_;
    // Pairs take half of the legs, or half of the runs; and so do the bins that are stored.
    const bool is_halved = side.pairs() || (side.is_cropped() && is_output);
    const bool halves_legs = is_halved && !crosses_members && (side.pairs() || axes.size() == 1);
    const double runs = elements / legs / (is_halved && !halves_legs ? 2 : 1);
    const int batch = side.pairs() ? device::pair_batch : device::staged_batch;
    const int batches = ceil_div(halves_legs ? ceil_div(legs, 2) : legs, batch);
    const bool is_plain = (is_output ? traffic_.output : traffic_.input).format.is_plain();
    const double per_element =
        conversion(is_output) +
        (is_plain || !code_.is_interpreted ? 0 : prices_.box_converted_element);
    const double per_leg = side.pairs()
                               ? 14 * code_.arithmetic_weight + prices_.box_pair + 2 * per_element
                               : prices_.box_element + per_element;
    const int busy_warps = static_cast<int>(runs + warp_size - 1) / warp_size;
    const int rounds = ceil_div(busy_warps, warps_);
    const double code = prices_.box_run + batches * batch * per_leg;
    add_body(is_output ? 2 : 0, side.pairs() ? Bodies::exchange : Bodies::staged_copy,
             batch * per_leg);
    add_phase(code, rounds, busy_warps);
    add_list(rounds, busy_warps, side.pairs() ? 4 : 3);
    add_shared(elements * box_conflicts(axes[0], is_output));
    if (side.pairs()) {
      add_lookup(rounds * batches,
                 prices_.box_twiddle_load * elements / (2 * warp_size) * bytes_ / 8);
      table_bytes_ += length_of(axes[0]) * bytes_;
    }
    const int run =
        crosses_members ? ceil_div(length_, side.pairs() ? 2 : 1) : in_own_share(length_ / legs);
    if (is_output) return add_output(run);
    add_input(run, rounds * batches);
    if (!side.pairs()) return;
    const int edges = static_cast<int>(share_ * lanes_ * ceil_div(length_ / length_of(axes[0]), 2));
    add_phase(prices_.box_run + 2 * per_leg, ceil_div(edges, tile_.threads),
              ceil_div(edges, warp_size));
    load_store_ += 4 * edges * prices_.loaded_line;
    latency_ += prices_.load_latency;
  }

  // A block that shares a row with others has only a few neighbours at a time.
  [[nodiscard]] int in_own_share(int run) const {
    if (tile_.blocks == 1 || tile_.rank() > 1) return run;
    return sharing_of(tile_).seats / (tile_.pairs() ? 2 : 1);
  }

  void add_list(int rounds, int busy_warps, int fields) {
    add_lookup(rounds, prices_.list_load * busy_warps * fields);
    table_bytes_ += 1.0 * busy_warps * warp_size * fields * sizeof(std::uint32_t);
  }

  // At a box's ends, threads take its rows in natural order, and each gap in that can cost a cycle.
  [[nodiscard]] double box_conflicts(const Radices& rows, bool is_output) const {
    const int banks = bank_count(tile_.precision);
    if ((is_output ? tile_.output : tile_.input).order == Order::across)
      return 1 + prices_.box_conflicts * broken_share(tile_.lanes);
    const bool is_scattered = is_output && rows.size() > 1;
    const int run = is_scattered || rows.size() == 1 ? rows[0] : length_of(rows) / rows[0];
    const bool has_gaps = run % banks != 0 && (is_scattered || run % 2 == 0);
    return 1 + (has_gaps ? prices_.box_conflicts * std::min(1.0, 1.0 * banks / run) : 0);
  }

  // In its stages. A whole convolution has them in its output's chirp instead.
  [[nodiscard]] bool has_column_twiddles() const {
    return traffic_.columns > 1 && tile_.flow != Flow::round_trip;
  }

  // An index of StageFactors.
  [[nodiscard]] int place_of(const StageRole& role) const {
    if (role.reads_input) return 0;
    if (role.writes_output) return 2;
    const bool convolves = tile_.flow != Flow::descend || tile_.input.is_chirped();
    return convolves ? static_cast<int>(role.action) : 1;
  }

  // A butterfly's instructions for its arrangement and formats.
  [[nodiscard]] double addressing(const StageRole& role, int radix) const {
    const bool is_outer = role.reads_input || role.writes_output;
    double count = (role.reads_input ? radix * conversion(false) : 0) +
                   (role.writes_output ? radix * conversion(true) : 0);
    if (tile_.is_box()) count += is_outer ? prices_.box_butterfly : prices_.listed_butterfly;
    if (tile_.arrangement == Arrangement::mirrored) count += prices_.mirrored_butterfly;
    if (has_column_twiddles()) count += prices_.column_butterfly;
    return count + (is_flexible_ && is_outer ? prices_.flexible_butterfly : 0);
  }

  // An interpreter takes its pairs in whole batches, then those that are left, and then the middle
  // bin, each with its own wait for memory.
  void add_exchange(bool makes_bins) {
    const bool is_alone = is_only_exchange(tile_);
    const SweepShape sweep = pair_sweep_shape(tile_);
    const double pairs = ceil_div(length_, 2) * lanes_;
    const int middles = length_ % 2 == 0 ? 1 : 0;
    double odd_steps = middles;
    double waits = 1 + middles;
    double odd_share = 0;
    if (code_.is_interpreted && !is_alone) {
      const int most_left = sweep.steps % device::pair_batch;
      const int others_left = (sweep.steps - 1) % device::pair_batch;
      odd_steps += sweep.shorter_share > 0 ? std::max(most_left, others_left) : most_left;
      waits = odd_steps + static_cast<int>(sweep.steps / device::pair_batch);
      odd_share = most_left + sweep.shorter_share * (others_left - most_left);
    }
    const double per_pair =
        14 * code_.arithmetic_weight +
        code_.pick(prices_.fixed_pair, prices_.plain_pair, prices_.general_pair) +
        (tile_.arrangement == Arrangement::mirrored ? prices_.mirrored_pair : 0) +
        (makes_bins ? 0 : prices_.merged_pair) + 2 * conversion(makes_bins);
    const int busy_warps = std::min(warps_, ceil_div(sweep.threads, warp_size));
    const int middle_warps = middles * std::min(warps_, ceil_div(tile_.lanes, warp_size));
    add_phase(per_pair, sweep.steps + middles,
              busy_warps * (sweep.steps - sweep.shorter_share) + middle_warps);
    instructions_ += warps_ * prices_.pairs_start * (code_.is_interpreted ? 2 : 1) +
                     (busy_warps * odd_share + middle_warps) * prices_.odd_pair;
    add_lookup(waits,
               pairs / warp_size * (2 * prices_.position_load + prices_.twiddle_load * bytes_ / 8));
    add_body(makes_bins ? 2 : 0, Bodies::exchange,
             per_pair * (1 + (code_.is_interpreted ? device::pair_batch : sweep.steps)));

    if (!is_alone) add_shared(2 * pairs * sweep_conflicts(makes_bins));
    if (makes_bins || is_alone) add_output(sweep.run);
    if (!makes_bins || is_alone) add_input(sweep.run, waits);
  }

  void add_staged_copy(bool is_store) {
    const Side& side = is_store ? tile_.output : tile_.input;
    int run = length_;
    int waits = 1;
    double code = 0;
    if (side.path == Path::packed) {
      code = length_ * (prices_.packed_element + conversion(is_store));
      add_phase(code, 1, warps_);
      run = warp_size;
    } else {
      const SweepShape sweep = sweep_shape(tile_, side.order);
      run = sweep.run;
      const int batch = device::swept_batch(side.is_chirped());
      waits = ceil_div(sweep.steps, batch);
      const double per_element = (is_store ? prices_.swept_store : prices_.swept_load) +
                                 swept_conversion(is_store) +
                                 (side.is_chirped() ? prices_.swept_chirp : 0);
      const int busy_warps = ceil_div(sweep.threads, warp_size);
      code = batch * per_element;
      add_phase(code, waits, busy_warps * waits);
      instructions_ += busy_warps * prices_.sweep_start;
      add_lookup(waits, busy_warps * waits * prices_.position_load);
    }
    add_body(is_store ? 2 : 0, Bodies::staged_copy, code);
    add_shared(
        length_ * lanes_ *
        (side.step == Step::rader ? 1 + prices_.rader_conflicts : sweep_conflicts(is_store)));
    if (is_store) {
      add_output(run);
    } else {
      add_input(run, waits);
    }
  }

  // Instructions for each element, beyond one access.
  [[nodiscard]] double conversion(bool is_store) const {
    const Format format = (is_store ? traffic_.output : traffic_.input).format;
    if (format.is_plain()) return 0;
    const double narrow = is_store ? prices_.narrow_store : prices_.narrow_load;
    const double scalar = is_store ? prices_.scalar_store : prices_.scalar_load;
    return (format.is_narrow ? narrow : 0) + (format.moves_scalars() ? scalar : 0) +
           (format.form == Form::cropped ? prices_.cropped_access : 0);
  }

  [[nodiscard]] double swept_conversion(bool is_store) const {
    const Format format = (is_store ? traffic_.output : traffic_.input).format;
    if (format.is_plain()) return 0;
    if (format.moves_scalars())
      return is_store ? prices_.swept_scalar_store : prices_.swept_scalar_load;
    if (format.form == Form::cropped)
      return is_store ? prices_.swept_cropped_store : prices_.swept_cropped_load;
    return is_store ? prices_.swept_narrow_store : prices_.swept_narrow_load;
  }

  // Padding spreads a run of neighbours over the banks, but not always one run and the next.
  [[nodiscard]] double conflicts(const StageRole& role) const {
    const bool is_across = role.order == Order::across && tile_.lanes > 1;
    const int first = tile_.radices[0];
    const int along = role.digit == 0 ? length_ / first : first;
    const int neighbours = is_across ? tile_.lanes : along;
    return 1 + (is_across ? prices_.across_conflicts : prices_.along_conflicts) *
                   broken_share(neighbours);
  }

  [[nodiscard]] double sweep_conflicts(bool holds_frequencies) const {
    if (!holds_frequencies || tile_.radices.size() < 2 || tile_.output.order == Order::across)
      return 1;
    return 1 + prices_.frequency_conflicts * broken_share(tile_.radices[0]);
  }

  // Of the groups of threads that shared memory serves together, those in which a run ends.
  [[nodiscard]] double broken_share(int run) const {
    const int banks = bank_count(tile_.precision);
    return (run & (banks - 1)) == 0 || (run & (run - 1)) == 0 ? 0
                                                              : std::min(1.0, 1.0 * banks / run);
  }

  void add_shared(double elements) {
    load_store_ += prices_.shared_wavefront * elements * bytes_ / line_bytes;
  }

  [[nodiscard]] double filter_bytes() const {
    return std::max<double>(traffic_.filter_bytes, length_ * bytes_);
  }

  // A table comes from L2 as far as L1 cannot hold it, and from DRAM once for each member that has
  // pushed it out.
  void add_table(double elements, double table_bytes) {
    constexpr double l1_bytes = 64 << 10;
    table_bytes_ += std::min(table_bytes, l1_bytes);
    add_lookup(1, prices_.table_wavefront * elements * bytes_ / line_bytes);
    l2_ += prices_.l2_long_table * elements * bytes_ * table_bytes / (table_bytes + l1_bytes);
    dram_ += prices_.dram_long_table * elements * bytes_ *
             missed_share(3 * table_bytes, model_.device, prices_);
  }

  void add_input(int neighbours, double waits) {
    const ArrayTraffic& array = traffic_.input;
    const double bytes = wanted_bytes(array, tile_.input);
    const MemoryDemand each = load_demand(array, reach(tile_.input, neighbours), prices_);
    const double missed =
        array.is_passing ? 0 : missed_share(array.live_bytes, model_.device, prices_);
    const double unprefetched = 1 - traffic_.prefetched;
    load_store_ += bytes * each.load_store;
    l1_ += bytes * each.l1;
    l2_ += bytes * (each.l2 + prices_.l2_prefetch * traffic_.prefetched);
    dram_ += bytes * missed * (each.dram + prices_.dram_unprefetched * unprefetched);
    if (array.is_passing) passing_ += bytes * each.dram;
    latency_ += waits * (prices_.load_latency + prices_.miss_latency * missed * unprefetched +
                         (tile_.input.order == Order::across ? prices_.scattered_load_latency : 0));
  }

  void add_output(int run) {
    const ArrayTraffic& array = traffic_.output;
    const double bytes = wanted_bytes(array, tile_.output);
    const MemoryDemand each =
        store_demand(array, reach(tile_.output, run), traffic_.is_in_place, prices_);
    load_store_ += bytes * each.load_store;
    l2_ += bytes * each.l2;
    if (array.is_passing) {
      passing_ += bytes * each.dram;
    } else {
      dram_ += bytes * each.dram * evicted_share(array.live_bytes, model_.device, prices_);
    }
  }

  // Adds the chirp's work too.
  double wanted_bytes(const ArrayTraffic& array, const Side& side) {
    const double elements =
        static_cast<double>(traffic_.length) * lanes_ * array.accesses / tile_.blocks;
    if (side.is_chirped()) {
      instructions_ += elements / warp_size * prices_.chirped_element * code_.arithmetic_weight;
      const bool is_by_column = &side == &tile_.output && !has_column_twiddles();
      add_table(elements,
                filter_bytes() / 2 * (is_by_column ? static_cast<double>(traffic_.columns) : 1));
    }
    return elements * array.unit;
  }

  [[nodiscard]] Reach reach(const Side& side, int run) const {
    // Mirrored lanes are two runs of columns.
    const bool is_mirrored = tile_.arrangement == Arrangement::mirrored;
    const std::int64_t lanes = std::min<std::int64_t>(tile_.lanes, traffic_.lanes);
    if (side.path == Path::packed) return {Order::along, traffic_.length * lanes, 1, run};
    return {.order = side.order,
            .length = traffic_.length,
            .lanes = is_mirrored && side.order == Order::across ? (lanes + 1) / 2 : lanes,
            .run = run,
            .is_shifted = is_mirrored || side.pairs()};
  }

  const CostModel& model_;
  const Prices& prices_;
  const KernelSpec& kernel_;
  const KernelCode& code_;
  const Schedule& tile_;
  const Traffic& traffic_;
  bool is_flexible_;
  int length_;
  int bytes_;
  int warps_;
  double lanes_;  // that are filled, on average

  double share_ = 1;  // of a box, that a block of its cluster holds

  double instructions_;
  double load_store_ = 0;
  double latency_ = 0;
  double cold_start_ = 0;
  Bodies bodies_;
  int body_count_ = 0;
  double code_size_ = 0;
  double lookups_ = 0;
  double table_bytes_ = 0;
  double l1_ = 0;
  double l2_ = 0;
  double dram_ = 0;
  double passing_ = 0;
};

}  // namespace

Demand CostModel::demand(const KernelSpec& kernel, const Schedule& schedule,
                         const Traffic& traffic) const {
  const KernelCode code(*this, kernel, instructions_);
  TileDemand tile(*this, kernel, code, schedule, traffic);
  if (schedule.is_box()) {
    tile.add_box();
  } else {
    tile.add_lanes();
  }
  return tile.total();
}

double CostModel::point_instructions(const KernelSpec& kernel, int radix) const {
  const KernelCode code(*this, kernel, instructions_);
  return code.butterfly(radix, 1, false) * code.measured_factor(radix, 1) / radix;
}

}  // namespace kilnfft::detail
