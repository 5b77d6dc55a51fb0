#include "lib/search/interpreter_search.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "lib/model/kernel/candidates.hpp"
#include "lib/model/kernel/number_theory.hpp"
#include "lib/search/limits.hpp"

namespace kilnfft::detail {
namespace {

// Branch and bound over sets of radices, each taken in falling order.
class SetSearch {
 public:
  SetSearch(const CostModel& model, const KernelSpec& kernel, const Schedule& outline, int length,
            const RadixSet& divisors)
      : repertoire_(kernel.repertoire), schedule_(outline), length_(length) {
    RadixSet all = repertoire_.inner;
    (all |= repertoire_.first) |= repertoire_.last;
    all = all & divisors;
    int rest = length;
    for (int radix = all.largest_below(max_radix + 1); radix > 0;
         radix = all.largest_below(radix)) {
      const Radix found{radix, model.point_instructions(kernel, radix),
                        std::log2(static_cast<float>(radix))};
      falling_.push_back(found);
      least_per_bit_ = std::min(least_per_bit_, found.instructions / found.bits);
      while (rest % radix == 0) rest /= radix;
    }
    may_succeed_ = is_smooth(rest, falling_.empty() ? 1 : falling_[0].value);
  }

  LeadingRadices run() && {
    if (may_succeed_) extend({}, length_, std::log2(length_), 0, 0);
    LeadingRadices leading;
    for (const Set& set : best_) {
      if (set.instructions < never) leading.push_back(set.radices);
    }
    return leading;
  }

 private:
  struct Radix {
    int value = 0;
    double instructions = 0;
    double bits = 0;
  };
  struct Set {
    Radices radices;
    double instructions = never;
  };

  void extend(const Radices& chosen, int rest, double bits, int from, double instructions) {
    if (instructions + bits * least_per_bit_ >= best_.back().instructions) return;
    if (rest == 1) {
      consider(chosen, instructions);
      return;
    }
    const int stages_left = most_radices(schedule_.flow) - chosen.size();
    for (int i = from; i < falling_.size() && stages_left * falling_[i].bits > bits - 1e-3; ++i) {
      const Radix& radix = falling_[i];
      if (rest % radix.value != 0) continue;
      Radices longer = chosen;
      longer.push_back(radix.value);
      extend(longer, rest / radix.value, bits - radix.bits, i, instructions + radix.instructions);
    }
  }

  void consider(const Radices& radices, double instructions) {
    // An interpreter has no body that both reads and writes global memory.
    const int direct_sides =
        (schedule_.input.is_buffered() ? 0 : 1) + (schedule_.output.is_buffered() ? 0 : 1);
    if (radices.size() < direct_sides) return;
    schedule_.radices = radices;
    if (!can_run(schedule_, repertoire_)) {
      const std::vector<Radices> orders = orderings(radices, schedule_, repertoire_);
      if (orders.empty()) return;
      schedule_.radices = orders.front();
    }
    auto* const place = std::ranges::upper_bound(best_, instructions, {}, &Set::instructions);
    if (place == best_.end()) return;
    std::shift_right(place, best_.end(), 1);
    *place = {schedule_.radices, instructions};
  }

  const Repertoire& repertoire_;
  Schedule schedule_;
  int length_;
  SmallList<Radix, 48> falling_;
  double least_per_bit_ = greatest_price;
  bool may_succeed_ = false;
  std::array<Set, radix_set_tries> best_;
};

}  // namespace

RadixSet RadixRanking::radices_dividing(std::int64_t length) {
  if (length > INT32_MAX) return {};
  if (length == divided_) return divisors_;
  divided_ = static_cast<int>(length);
  divisors_ = {};
  for (int low = 1; low <= max_radix && low * low <= divided_; ++low) {
    if (divided_ % low != 0) continue;
    divisors_.insert(low);
    if (divided_ / low <= max_radix) divisors_.insert(divided_ / low);
  }
  return divisors_;
}

const LeadingRadices& RadixRanking::leading(const KernelSpec& kernel, const Schedule& outline,
                                            std::int64_t length) {
  const auto [entry, is_new] = known_.try_emplace(
      {&kernel, length, outline.flow, outline.input.is_buffered(), outline.output.is_buffered()});
  if (is_new && length <= max_tile_points) {
    entry->second =
        SetSearch(model_, kernel, outline, static_cast<int>(length), radices_dividing(length))
            .run();
  }
  return entry->second;
}

bool reaches(const Schedule& schedule, const PassTraffic& request) {
  if (schedule.is_box()) return schedule.lanes <= request.most_listed_lanes;
  const auto fits = [&](Side side, std::int64_t stride, bool is_first_digit) {
    if (side.is_buffered() || schedule.radices.empty()) return true;
    const int radix = is_first_digit ? schedule.radices[0] : schedule.radices.back();
    return std::abs(stride) <= INT32_MAX / (schedule.length() / radix);
  };
  // No leg is further from the next than the ends of the tile are.
  const std::int64_t widest =
      std::max(std::abs(request.input_stride), std::abs(request.output_stride));

  if (widest <= INT32_MAX / max_tile_points) return true;
  return fits(schedule.input, request.input_stride, !schedule.ascends()) &&
         fits(schedule.output, request.output_stride, schedule.ascends() || schedule.convolves());
}

InterpreterSearch::InterpreterSearch(const CostModel& model, RadixRanking& ranking,
                                     const KernelSpec& kernel, const PassTraffic& request,
                                     const Schedule& outline, std::int64_t length)
    : model_(&model),
      request_(&request),
      outline_(outline),
      leaf_{&kernel, {}, request.leaf.length} {
  for (const Radices& axis : axes_of(outline)) {
    leading_.push_back(outline.is_box() ? &ranking.leading(kernel, all_staged, length_of(axis))
                                        : &ranking.leading(kernel, outline, length));
    if (!leading_.back()->empty()) point_.axes.push_back((*leading_.back())[0]);
  }
}

bool InterpreterSearch::could_start_on(const KernelSpec& other) const {
  Schedule schedule = outline_;
  return fill_radices(point_, schedule) && can_run(schedule, other.repertoire);
}

void InterpreterSearch::probe(const Judge& judge) {
  Point point = point_;
  while (point.lanes < probed_lane_choices && attempt(point, judge)) ++point.lanes;
  point.lanes = 0;
  if (point_.lanes == 1) attempt(point, judge);
  // The choice that leaves room for a second block.
  point = point_;
  point.threads = 2;
  if (leaf_.schedule.threads > leaf_.kernel->max_threads() / 2) attempt(point, judge);
}

void InterpreterSearch::refine(const Judge& judge) {
  if (microseconds_ < never) microseconds_ = judge(leaf_, demand_);
  vary_radices(judge);
  vary(&Point::threads, thread_choices_, judge);
  if (vary(&Point::lanes, lanes_.empty() ? 8 : lanes_.size(), judge)) {
    vary(&Point::threads, thread_choices_, judge);
    vary_radices(judge);
  }
  vary_orders(judge);
}

bool InterpreterSearch::fill_radices(const Point& point, Schedule& schedule) const {
  schedule.radices = {};
  for (int axis = 0; axis < point.axes.size(); ++axis) {
    if (schedule.radices.size() + point.axes[axis].size() > device::max_box_radices) return false;
    for (const int radix : point.axes[axis]) schedule.radices.push_back(radix);
    if (outline_.is_box()) schedule.axis_digits[axis] = point.axes[axis].size();
  }
  return true;
}

bool InterpreterSearch::attempt(const Point& point, const Judge& judge) {
  if (microseconds_ < never && point == point_) return false;
  Leaf tried{leaf_.kernel, outline_, leaf_.length};
  Schedule& schedule = tried.schedule;
  if (!fill_radices(point, schedule) ||
      (schedule.is_box() && !can_run(schedule, tried.kernel->repertoire)))
    return false;
  const bool has_same_radices = schedule.radices == leaf_.schedule.radices && !lanes_.empty();
  // A cluster keeps its outline's lanes, and chooses its blocks instead.
  const bool is_shared = outline_.blocks > 1;
  const auto choices = [&] {
    return is_shared ? block_choices(schedule, outline_.blocks)
                     : lane_choices(schedule, request_->traffic.lanes);
  };
  const auto lanes = has_same_radices ? lanes_ : choices();
  if (lanes.empty()) return false;
  int& size = is_shared ? schedule.blocks : schedule.lanes;
  size = lanes[std::min(point.lanes, lanes.size() - 1)];
  const auto threads = thread_choices(schedule, tried.kernel->max_threads());
  if (threads.empty()) return false;
  schedule.threads = threads[std::min(point.threads, threads.size() - 1)];
  if (!reaches(schedule, *request_)) return false;
  std::uint64_t digest = std::uint64_t{1024} * size + schedule.threads;
  for (const int radix : schedule.radices) digest = digest * (max_radix + 1) + radix;
  if (std::ranges::find(tried_, digest) != tried_.end()) return false;
  if (tried_.size() < most_remembered) tried_.push_back(digest);

  const Demand demand = model_->demand(*tried.kernel, schedule, request_->traffic);
  const double time = judge(tried, demand);
  if (time >= microseconds_) return false;
  std::tie(point_, leaf_, demand_, microseconds_) = std::tie(point, tried, demand, time);
  lanes_ = lanes;
  thread_choices_ = threads.size();
  return true;
}

bool InterpreterSearch::vary(int Point::* choice, int count, const Judge& judge) {
  const int before = point_.*choice;
  Point point = point_;
  for (point.*choice = 0; point.*choice < count; ++(point.*choice)) {
    if (point.*choice != before) attempt(point, judge);
  }
  return point_.*choice != before;
}

void InterpreterSearch::vary_radices(const Judge& judge) {
  for (int axis = 0; axis < leading_.size(); ++axis) {
    Point point = point_;
    for (const Radices& radices : *leading_[axis]) {
      point.axes[axis] = radices;
      attempt(point, judge);
    }
  }
}

void InterpreterSearch::vary_orders(const Judge& judge) {
  for (int axis = 0; axis < outline_.rank(); ++axis) {
    Point point = point_;
    for (const Radices& radices :
         orderings(point_.axes[axis], outline_.is_box() ? all_staged : outline_,
                   leaf_.kernel->repertoire)) {
      point.axes[axis] = radices;
      attempt(point, judge);
    }
  }
}

}  // namespace kilnfft::detail
