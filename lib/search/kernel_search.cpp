#include "lib/search/kernel_search.hpp"

#include <algorithm>
#include <ranges>

#include "lib/model/kernel/candidates.hpp"
#include "lib/model/kernel/number_theory.hpp"
#include "lib/model/kernel/occupancy.hpp"

namespace kilnfft::detail {
namespace {

// Beyond this many, the next padded lengths only cost more.
constexpr std::size_t padded_candidates = 4;

bool has_contiguous_rows(const PassRequest& request) {
  return request.input_stride == 1 && request.output_stride == 1 && request.traffic.columns == 1;
}

bool goes_along(const Schedule& schedule) {
  return schedule.input.order == Order::along && schedule.output.order == Order::along;
}

// Whether a fixed kernel's schedule does the pass, formats and column twiddles aside.
bool matches(const Schedule& schedule, const PassRequest& request) {
  const Schedule& wanted = request.leaf.schedule;
  return schedule.length() == request.leaf.length && schedule.arrangement == wanted.arrangement &&
         schedule.input.order == wanted.input.order &&
         schedule.output.order == wanted.output.order && schedule.merges() == wanted.merges() &&
         schedule.splits() == wanted.splits() && (!schedule.is_packed() || request.is_packed) &&
         (!goes_along(schedule) || has_contiguous_rows(request)) &&
         (!schedule.is_box() ||
          std::ranges::equal(axis_schedules(schedule), wanted.radices, {}, &Schedule::length));
}

Family fixed_family(const LaunchRequest& launch) {
  const Schedule& first = launch.passes[0].leaf.schedule;
  const bool has_columns = launch.passes[0].traffic.columns > 1;
  if (launch.passes.size() == 2) {
    if (has_columns) return Family::fused;
    const bool has_box = first.is_box() || launch.passes[1].leaf.schedule.is_box();
    return has_box ? Family::fused_volume : Family::fused_plane;
  }
  if (first.is_box()) return first.rank() == 2 ? Family::plane : Family::volume;
  if (has_columns) return Family::opening;
  return first.input.order == Order::along ? Family::rows : Family::columns;
}

// The least that an interpreter must be to run the outline.
Variant variant_for(const Schedule& outline, const Traffic& traffic) {
  const bool is_plain = outline.arrangement == Arrangement::even &&
                        (is_staged(outline.input.step) || traffic.input.format.is_plain()) &&
                        (is_staged(outline.output.step) || traffic.output.format.is_plain());
  return is_plain ? Variant::plain : Variant::general;
}

// The best of an interpreter's many schedules is the likeliest to be overrated, whereas a fixed
// kernel has been timed as it is.
double doubt(const Leaf& leaf) { return is_interpreter(leaf.kernel->family) ? 1.02 : 1; }

// Whether `other` has each of these radices that the interpreter has.
bool covers(const Repertoire& other, const Repertoire& interpreter, const RadixSet& radices) {
  return other.inner.includes(interpreter.inner & radices) &&
         other.first.includes(interpreter.first & radices);
}

}  // namespace

// The choices for one launch, ranked with what they would cost the earlier launches.
class LeafChooser::Contest {
 public:
  Contest(LeafChooser& chooser, const LaunchRequest& launch, Effort effort,
          const Footprint& earlier)
      : chooser(chooser),
        model(chooser.model_),
        launch(launch),
        effort(effort),
        earlier_(earlier),
        best_(room()) {}

  [[nodiscard]] std::size_t room() const { return effort == Effort::probe ? 1 : chooser.count_; }
  [[nodiscard]] double bar() const { return best_.bar(); }
  [[nodiscard]] bool is_empty() const { return best_.empty(); }
  // A probe needs only one way to do the launch.
  [[nodiscard]] bool has_enough() const { return effort == Effort::probe && !is_empty(); }

  // Whether it costs the plan nothing more to load, and so is worth a try whatever others can do.
  [[nodiscard]] bool is_at_hand(const KernelSpec& interpreter) const {
    return &interpreter == chooser.only_interpreter_ || earlier_.holds(interpreter);
  }
  [[nodiscard]] bool admits(const KernelSpec& interpreter, Variant needed) const {
    if (chooser.only_interpreter_ != nullptr && &interpreter != chooser.only_interpreter_)
      return false;
    return interpreter.variant == needed || (needed == Variant::plain && is_at_hand(interpreter));
  }

  double offer(const Leaf& first, const Leaf* second, const Prediction& prediction) {
    const double time =
        doubt(first) * prediction.microseconds + earlier_.cost_with(prediction.footprint);
    if (time >= bar()) return time;
    Choice choice{{first}, time, prediction.footprint};
    if (second != nullptr) choice.leaves.push_back(*second);
    best_.offer(choice);
    return time;
  }

  // For leaves that are complete.
  void offer(const Leaf& first, const Leaf* second = nullptr) {
    const auto& [passes, occasion] = launch;
    if (!reaches(first.schedule, passes[0]) ||
        (second != nullptr && !reaches(second->schedule, passes[1])))
      return;
    const Demand own = model.demand(*first.kernel, first.schedule, passes[0].traffic);
    const Demand other = second != nullptr
                             ? model.demand(*first.kernel, second->schedule, passes[1].traffic)
                             : Demand{};
    offer(first, second,
          predict(first, own, second != nullptr ? &other : nullptr, occasion, model));
  }

  void offer_fixed_kernels() {
    if (!chooser.has_fixed_kernels_) return;
    const PassRequest& first = launch.passes[0];
    const PassRequest& last = launch.passes.back();
    const bool is_fused = launch.passes.size() == 2;
    const std::int64_t points = first.leaf.length * (is_fused ? last.leaf.length : 1);
    // A general kernel comes last. It pays for its formats, but is mostly timed on 16-bit data.
    bool has_better = false;
    for (const KernelSpec& kernel :
         std::ranges::equal_range(model.kernels_of(fixed_family(launch), chooser.precision_),
                                  points, {}, &KernelSpec::points)) {
      if (has_better && kernel.variant == Variant::general) continue;
      if (matches(kernel.schedule, first) && (!is_fused || matches(kernel.consumer, last)) &&
          kernel.converts(first.traffic.input.format, last.traffic.output.format)) {
        const Leaf consumer = Leaf::consumer_of(kernel);
        offer(Leaf::of(kernel), is_fused ? &consumer : nullptr);
        has_better = !is_empty() && (has_better || !kernel.is_for_lone_transforms());
      }
    }
  }

  [[nodiscard]] Shortlist<Choice> winners() && {
    best_.retime([&](const Choice& choice) {
      return (choice.microseconds - earlier_.cost_with(choice.footprint)) / doubt(choice.leaves[0]);
    });
    return std::move(best_);
  }

  LeafChooser& chooser;
  const CostModel& model;
  const LaunchRequest& launch;
  const Effort effort;

 private:
  const Footprint& earlier_;
  Shortlist<Choice> best_;
};

class LeafChooser::OnePass {
 public:
  explicit OnePass(Contest& contest)
      : contest_(contest),
        chooser_(contest.chooser),
        request_(contest.launch.passes[0]),
        sketch_(request_.leaf.schedule) {}

  void choose() && {
    const std::int64_t n = request_.leaf.length;
    searches_.reserve(contest_.effort == Effort::probe ? 2 : 6);
    if (request_.leaf.kernel->family == Family::any_convolution) {
      probe(Family::any_convolution, sketch_, n);
    } else {
      probe_direct();
      // Only a last pass has no twiddles after it, and so only it can be a convolution.
      if (chooser_.purpose_ != Purpose::filter && request_.traffic.columns == 1 &&
          !sketch_.is_box() && !sketch_.splits() && !sketch_.merges() &&
          (contest_.is_empty() || !is_smooth(n, largest_unpadded_prime))) {
        probe_convolutions(n);
      }
    }
    if (contest_.has_enough()) return;
    for (std::size_t turn = 0; turn <= contest_.room() || contest_.is_empty(); ++turn) {
      const auto next = std::ranges::min_element(searches_, {}, &InterpreterSearch::microseconds);
      if (next == searches_.end() || next->microseconds() > probe_slack * contest_.bar()) return;
      next->refine(judge_);
      *next = searches_.back();
      searches_.pop_back();
    }
  }

 private:
  // Returns the least time that it found.
  double probe(Family family, const Schedule& outline, std::int64_t length) {
    const auto kernels = contest_.model.kernels_of(family, chooser_.precision_);
    const RadixSet divisors = chooser_.ranking_.radices_dividing(length);
    double least = never;
    for (const KernelSpec& kernel : kernels) {
      if (!contest_.admits(kernel, variant_for(outline, request_.traffic))) continue;
      const auto yields_to_any = [&](auto does_as_well) {
        return !contest_.is_at_hand(kernel) &&
               std::ranges::any_of(kernels, [&](const KernelSpec& other) {
                 return other.registers < kernel.registers && other.variant == kernel.variant &&
                        does_as_well(other);
               });
      };
      if (yields_to_any(
              [&](auto& other) { return covers(other.repertoire, kernel.repertoire, divisors); }))
        continue;
      InterpreterSearch search(contest_.model, chooser_.ranking_, kernel, request_, outline,
                               length);
      if (!search.has_radices() ||
          yields_to_any([&](auto& other) { return search.could_start_on(other); }))
        continue;
      search.probe(judge_);
      least = std::min(least, search.microseconds());
      searches_.push_back(search);
    }
    return least;
  }

  // A paired side keeps its step.
  [[nodiscard]] Schedule with_steps(Step input, Step output, Flow flow = Flow::descend) const {
    Schedule outline = sketch_;
    outline.flow = flow;
    if (!outline.merges()) outline.input.step = input;
    if (!outline.splits()) outline.output.step = output;
    return outline;
  }

  // A fixed kernel's tile is made for many neighbours, and for enough work to fill the GPU.
  [[nodiscard]] bool suits_wide_tiles() const {
    const Traffic& traffic = request_.traffic;
    return (sketch_.input.order == Order::along || traffic.lanes >= warp_size) &&
           traffic.transforms * traffic.length >=
               std::int64_t{max_tile_points} / 2 * contest_.model.device.multiprocessors;
  }

  // Whether a direct step moves whole sectors, at least with a small radix.
  [[nodiscard]] bool coalesces(const Side& side) const {
    return side.order == Order::across ? request_.traffic.lanes >= warp_size / 2
                                       : request_.leaf.length >= 2 * warp_size;
  }

  // Staging costs a trip through shared memory, but coalesces short rows and admits any radix.
  void probe_direct() {
    const auto probe_steps = [&](Step input, Step output) {
      return probe(Family::any_transform, with_steps(input, output), request_.leaf.length);
    };
    if (chooser_.purpose_ != Purpose::filter) contest_.offer_fixed_kernels();
    if (contest_.has_enough() && (suits_wide_tiles() || chooser_.purpose_ != Purpose::speed))
      return;
    const double direct = probe_steps(Step::direct, Step::direct);
    if (sketch_.arrangement != Arrangement::even || contest_.has_enough() ||
        (direct < never && coalesces(sketch_.input) && coalesces(sketch_.output) &&
         is_smooth(request_.leaf.length, largest_unpadded_prime)))
      return;
    const double staged = probe_steps(Step::staged, Step::staged);
    if (!sketch_.splits() && !sketch_.merges() &&
        staged <= probe_slack * probe_slack * contest_.bar()) {
      probe_steps(Step::direct, Step::staged);
      probe_steps(Step::staged, Step::direct);
    }
  }

  void probe_convolutions(std::int64_t n) {
    const auto probe_steps = [&](Step step, std::int64_t length) {
      return probe(Family::any_convolution, with_steps(step, step, Flow::round_trip), length);
    };
    const bool is_plain =
        request_.traffic.input.format.is_plain() && request_.traffic.output.format.is_plain();
    if (chooser_.has_fixed_kernels_ && goes_along(sketch_) &&
        (!is_plain || has_contiguous_rows(request_))) {
      const auto kernels = contest_.model.kernels_of(Family::bluestein, chooser_.precision_);
      std::size_t tries_left = padded_candidates;
      for (auto kernel = std::ranges::lower_bound(kernels, 2 * n, {}, &KernelSpec::points);
           kernel != kernels.end() && tries_left > 0; ++kernel) {
        if (kernel->variant != (is_plain ? Variant::plain : Variant::general)) continue;
        contest_.offer({&*kernel, kernel->schedule, n});
        --tries_left;
      }
    }
    if (n > 2 && is_prime(n)) probe_steps(Step::rader, n - 1);
    if (contest_.has_enough() || 2 * n > max_tile_points) return;
    for (const std::int64_t length :
         smooth_numbers(2 * n, 3 * n, 5) | std::views::take(padded_candidates)) {
      const double time = probe_steps(Step::staged_chirp, length);
      if (contest_.has_enough() ||
          (time < never && time > probe_slack * probe_slack * contest_.bar()))
        return;
    }
  }

  Contest& contest_;
  LeafChooser& chooser_;
  const PassRequest& request_;
  const Schedule& sketch_;
  std::vector<InterpreterSearch> searches_;
  InterpreterSearch::Judge judge_ = [this](const Leaf& leaf, const Demand& demand) {
    return contest_.offer(leaf, nullptr,
                          predict(leaf, demand, nullptr, contest_.launch.occasion, contest_.model));
  };
};

// Both passes have one kernel and one size of block.
class LeafChooser::TwoPasses {
 public:
  explicit TwoPasses(Contest& contest) : contest_(contest), launch_(contest.launch) {}

  void choose() && {
    contest_.offer_fixed_kernels();
    const bool is_plain = std::ranges::all_of(launch_.passes, [](const PassRequest& pass) {
      const Schedule& outline = pass.leaf.schedule;
      return !outline.splits() && !outline.merges() &&
             variant_for(outline, pass.traffic) == Variant::plain;
    });
    for (const int threads : {256, 512, 128}) {
      if (contest_.has_enough()) return;
      for (const KernelSpec& kernel :
           contest_.model.kernels_of(Family::any_fused, contest_.chooser.precision_)) {
        if (contest_.admits(kernel, is_plain ? Variant::plain : Variant::general))
          probe(kernel, threads);
      }
    }
    if (contest_.effort == Effort::probe) return;
    std::ranges::stable_sort(pairs_, {}, &Pair::microseconds);
    for (Pair& pair : pairs_ | std::views::take(contest_.room() + 1)) {
      if (pair.microseconds > probe_slack * contest_.bar()) break;
      pair.producer.refine(beside(pair.consumer, true));
      pair.consumer.refine(beside(pair.producer, false));
    }
  }

 private:
  struct Pair {
    InterpreterSearch producer;
    InterpreterSearch consumer;
    double microseconds = never;
  };

  void probe(const KernelSpec& kernel, int threads) {
    const auto search_for = [&](const PassRequest& pass) {
      Schedule outline = pass.leaf.schedule;
      outline.threads = threads;
      return InterpreterSearch(contest_.model, contest_.chooser.ranking_, kernel, pass, outline,
                               pass.leaf.length);
    };
    Pair pair{search_for(launch_.passes[0]), search_for(launch_.passes[1])};
    if (!pair.producer.has_radices() || !pair.consumer.has_radices()) return;
    // Until its partner is known, a pass stands in for it.
    pair.producer.probe([this](const Leaf& leaf, const Demand& demand) {
      return predict(leaf, demand, &demand, launch_.occasion, contest_.model).microseconds;
    });
    if (pair.producer.microseconds() == never) return;
    pair.consumer.probe(beside(pair.producer, false));
    pair.microseconds = pair.consumer.microseconds();
    if (pair.microseconds < never) pairs_.push_back(pair);
  }

  InterpreterSearch::Judge beside(const InterpreterSearch& partner, bool produces) {
    return [this, &partner, produces](const Leaf& leaf, const Demand& demand) {
      return contest_.offer(
          produces ? leaf : partner.leaf(), produces ? &partner.leaf() : &leaf,
          predict(leaf, demand, &partner.demand(), launch_.occasion, contest_.model));
    };
  }

  Contest& contest_;
  const LaunchRequest& launch_;
  std::vector<Pair> pairs_;
};

bool is_alike(const Choice& a, const Choice& b) {
  return is_alike(a.leaves[0], b.leaves[0]) && is_alike(a.leaves.back(), b.leaves.back());
}

bool LeafChooser::can_do_directly(std::int64_t length) {
  const Schedule staged{.input = {.step = Step::staged}, .output = {.step = Step::staged}};
  return std::ranges::any_of(
      model_.kernels_of(Family::any_transform, precision_),
      [&](const KernelSpec& kernel) { return !ranking_.leading(kernel, staged, length).empty(); });
}

Shortlist<Choice> LeafChooser::choose(const LaunchRequest& launch, Effort effort,
                                      const Footprint& earlier) {
  Contest contest(*this, launch, effort, earlier);
  const bool is_fused = launch.passes.size() == 2;
  if (!launch.passes[0].leaf.is_sketch()) {
    contest.offer(launch.passes[0].leaf, is_fused ? &launch.passes[1].leaf : nullptr);
  } else if (is_fused) {
    TwoPasses(contest).choose();
  } else {
    OnePass(contest).choose();
  }
  return std::move(contest).winners();
}

}  // namespace kilnfft::detail
