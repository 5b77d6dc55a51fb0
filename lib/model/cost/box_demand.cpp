// What a box demands, stage by stage.
#include "lib/model/cost/tile_demand.hpp"
#include "lib/model/kernel/box.hpp"

namespace kilnfft::detail {
namespace {

class BoxDemand : public TileDemand {
 public:
  using TileDemand::TileDemand;

  void add_box() {
    const Axes axes = axes_of(tile_);
    layout_ = box_layout(tile_);
    if (tile_.blocks > 1) {
      share_ = sharing_of(tile_).share();
      latency_ +=
          prices_.cluster_latency + (tile_.input.is_buffered() ? prices_.gather_latency : 0);
    }
    for (const BoxRole& role : box_roles(tile_)) add_box_stage(axes, role);
    if (pairs_slabs(tile_)) add_slab_pairs(axes);
    if (tile_.input.is_buffered()) add_runs(axes, false);
    if (tile_.output.is_buffered()) add_runs(axes, true);
  }

 private:
  void add_box_stage(const Axes& axes, const BoxRole& role) {
    const int radix = axes[role.axis][role.digit];
    const StageRole ports{.reads_input = role.reads_input, .writes_output = role.writes_output};
    const bool is_end = role.reads_input || role.writes_output;
    const int row = length_of(axes[0]);
    const double elements = share_ * length_ * (is_end ? lanes_ : tile_.lanes) *
                            (role.is_cropped ? (row + 1.0) / (2 * row) : 1) *
                            (role.reads_input && pairs_slabs(tile_) ? (row + 1.0) / row : 1);
    const int busy_warps = static_cast<int>(elements / radix + warp_size - 1) / warp_size;
    const int rounds = ceil_div(busy_warps, warps_);
    const int place = place_of(ports);
    const bool crosses =
        tile_.blocks > 1 && (tile_.input.is_buffered() ? role.writes_output : role.reads_input);
    if (crosses)
      add_shared(elements * (role.reads_input ? prices_.box_remote_store : prices_.remote_load) *
                 (1 + prices_.remote_gaps * gaps(axes[0], role.writes_output, warp_size)));
    const double code =
        code_.butterfly(radix, role.has_twiddles ? 1 : 0) * code_.measured_factor(radix, place) +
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
    run /= radix;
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
    // Leg 0 of a grid's first lines has its partner out of step, and is a run of its own.
    const double singles = halves_legs && axes.size() > 1 ? runs / (2 * spacing) : 0;
    const int whole_warps = static_cast<int>(runs + warp_size - 1) / warp_size;
    const int busy_warps = static_cast<int>(runs + singles + warp_size - 1) / warp_size;
    const int rounds = ceil_div(busy_warps, warps_);
    const double code = prices_.box_run + batches * batch * per_leg;
    add_body(is_output ? 2 : 0, side.pairs() ? Bodies::exchange : Bodies::staged_copy,
             batch * per_leg);
    add_phase(code, ceil_div(whole_warps, warps_), whole_warps);
    instructions_ += singles / warp_size * (prices_.box_run + per_leg);
    add_list(rounds, busy_warps, side.pairs() ? 4 : 3);
    add_shared(elements * box_conflicts(axes[0], is_output));
    if (side.pairs()) {
      add_lookup(rounds * batches,
                 prices_.box_twiddle_load * elements / (2 * warp_size) * bytes_ / 8);
      table_bytes_ += length_of(axes[0]) * bytes_;
    }
    const int run = crosses_members ? ceil_div(length_, side.pairs() ? 2 : 1) : length_ / legs;
    if (is_output) {
      add_output(run);
      return;
    }
    add_input(run, rounds * batches);
    if (!side.pairs()) return;
    add_edges(tile_.lanes);
    latency_ += prices_.load_latency;
  }

  void add_slab_pairs(const Axes& axes) {
    const double pairs = share_ * length_ * tile_.lanes / 2;
    const int slabs = sharing_of(tile_).seats;
    const int legs = slab_run_legs(slabs);
    const int busy_warps =
        static_cast<int>(pairs / slabs * ceil_div(slabs, legs) + warp_size - 1) / warp_size;
    const int rounds = ceil_div(busy_warps, warps_);
    const double per_leg = 12 * code_.arithmetic_weight + prices_.box_slab_pair;
    add_body(1, Bodies::exchange, 3 * per_leg);
    add_phase(prices_.box_run + legs * per_leg, rounds, busy_warps);
    add_list(rounds, busy_warps, 3);
    add_shared(4 * pairs);
    add_edges(static_cast<int>(pairs) / length_of(axes[0]) + 1);
  }

  void add_edges(int count) {
    add_phase(prices_.box_run, ceil_div(count, tile_.threads), ceil_div(count, warp_size));
  }

  void add_list(int rounds, int busy_warps, int fields) {
    add_lookup(rounds, prices_.list_load * busy_warps * fields);
    table_bytes_ += 1.0 * busy_warps * warp_size * fields * sizeof(std::uint32_t);
  }

  // At a box's ends, threads take its rows in natural order. This is how many gaps in shared memory
  // so many threads then meet.
  [[nodiscard]] double gaps(const Radices& rows, bool is_output, int threads) const {
    const int row = length_of(rows);
    if ((is_output ? tile_.output : tile_.input).order == Order::across)
      return layout_.element_pitch > 1 ? 0 : threads;
    if (is_output && rows.size() > 1) return threads;

    const int slab = row / rows[0];
    if (layout_.slab_pitch > slab) return 1.0 * threads / slab;
    return layout_.lane_pitch > row ? 1.0 * threads / row : 0;
  }

  [[nodiscard]] double box_conflicts(const Radices& rows, bool is_output) const {
    const int banks = bank_count(tile_.precision);
    if ((is_output ? tile_.output : tile_.input).order == Order::across)
      return 1 + prices_.box_conflicts * broken_share(tile_.lanes);
    if (!is_output || rows.size() == 1) {
      const bool is_whole = length_of(rows) / (rows.size() > 1 ? rows[0] : 1) % banks == 0;
      return 1 +
             (is_whole ? 0 : prices_.box_conflicts * std::min(1.0, gaps(rows, is_output, banks)));
    }
    // Neighbouring frequencies are a slab apart.
    const int ways =
        ceil_div(std::min(rows[0], banks), banks / std::gcd(layout_.slab_pitch, banks));
    const double broken = rows[0] % banks == 0 ? 0 : std::min(1.0, 1.0 * banks / rows[0]);
    return 1 + prices_.box_conflicts * std::max<double>(ways - 1, broken);
  }

  Layout layout_;
  double share_ = 1;  // that one block of its cluster holds
};

}  // namespace

Demand box_demand(const CostModel& model, const KernelSpec& kernel, const KernelCode& code,
                  const Schedule& box, const Traffic& traffic) {
  BoxDemand tile(model, kernel, code, box, traffic);
  tile.add_box();
  return tile.total();
}

}  // namespace kilnfft::detail
