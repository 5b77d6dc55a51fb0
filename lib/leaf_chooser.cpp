#include "lib/leaf_chooser.hpp"

#include <algorithm>
#include <ranges>

#include "lib/model/number_theory.hpp"
#include "lib/model/search.hpp"
#include "lib/registry.hpp"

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
          std::ranges::equal(axis_schedules(schedule), wanted.radices, {}, &Schedule::length)) &&
         reaches(schedule, request);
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

void offer_as_it_is(const LaunchRequest& launch, const CostModel& model, Shortlist<Choice>& best) {
  Choice choice;
  for (const PassRequest& pass : launch.passes) {
    if (!reaches(pass.leaf.schedule, pass)) return;
    choice.leaves.push_back(pass.leaf);
  }
  choice.microseconds = predict(launch, model);
  best.offer(choice);
}

void offer_fixed(const LaunchRequest& launch, const CostModel& model, Shortlist<Choice>& best) {
  const PassRequest& first = launch.passes[0];
  const PassRequest& last = launch.passes.back();
  const bool is_fused = launch.passes.size() == 2;
  const std::int64_t points = first.leaf.length * (is_fused ? last.leaf.length : 1);
  for (const KernelSpec& kernel :
       std::ranges::equal_range(kernels_of(fixed_family(launch), first.leaf.schedule.precision),
                                points, {}, &KernelSpec::points)) {
    if (!matches(kernel.schedule, first) || (is_fused && !matches(kernel.consumer, last)) ||
        !kernel.converts(first.traffic.input.format, last.traffic.output.format)) {
      continue;
    }
    LaunchRequest chosen = launch;
    chosen.passes[0].leaf = {&kernel, kernel.schedule, first.leaf.length};
    if (is_fused) chosen.passes[1].leaf = {&kernel, kernel.consumer, last.leaf.length};
    offer_as_it_is(chosen, model, best);
  }
}

}  // namespace

class LeafChooser::OnePass {
 public:
  OnePass(LeafChooser& chooser, const LaunchRequest& launch, Effort effort, Shortlist<Choice>& best)
      : chooser_(chooser),
        launch_(launch),
        request_(launch.passes[0]),
        sketch_(request_.leaf.schedule),
        effort_(effort),
        best_(best) {}

  void choose() && {
    const std::int64_t n = request_.leaf.length;
    if (request_.leaf.kernel->family == Family::any_convolution) {
      probe(Family::any_convolution, sketch_, n);
    } else {
      probe_direct();
      // Only a last pass has no twiddles after it, and so only it can be a convolution.
      if (chooser_.purpose_ != Purpose::filter && request_.traffic.columns == 1 &&
          !sketch_.is_box() && !sketch_.splits() && !sketch_.merges() && n <= max_tile_points &&
          (best_.empty() || !is_smooth(n, largest_unpadded_prime))) {
        probe_convolutions(n);
      }
    }
    if (effort_ == Effort::probe && !best_.empty()) return;
    std::ranges::stable_sort(searches_, {}, &InterpreterSearch::microseconds);
    for (InterpreterSearch& search : searches_) {
      if (search.microseconds() <= probe_slack * best_.bar()) search.refine(judge_);
    }
  }

 private:
  // Returns the least time that it found.
  double probe(Family family, const Schedule& outline, std::int64_t length) {
    const Variant variant = variant_for(outline, request_.traffic);
    double least = never;
    for (const KernelSpec& kernel : kernels_of(family, chooser_.precision_)) {
      if (kernel.variant != variant) continue;
      InterpreterSearch search(chooser_.model_, chooser_.ranking_, kernel, request_, outline,
                               length);
      if (!search.is_worthwhile()) continue;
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

  // Staging costs a trip through shared memory, but coalesces short rows and admits any radix.
  void probe_direct() {
    const auto probe_steps = [&](Step input, Step output) {
      return probe(Family::any_transform, with_steps(input, output), request_.leaf.length);
    };
    if (chooser_.purpose_ != Purpose::filter) offer_fixed(launch_, chooser_.model_, best_);
    probe_steps(Step::direct, Step::direct);
    if (sketch_.arrangement != Arrangement::even || (effort_ == Effort::probe && !best_.empty()))
      return;
    const double staged = probe_steps(Step::staged, Step::staged);
    if (!sketch_.splits() && !sketch_.merges() &&
        staged < probe_slack * probe_slack * best_.bar()) {
      probe_steps(Step::direct, Step::staged);
      probe_steps(Step::staged, Step::direct);
    }
  }

  void probe_convolutions(std::int64_t n) {
    const auto probe_steps = [&](Step step, std::int64_t length) {
      probe(Family::any_convolution, with_steps(step, step, Flow::round_trip), length);
    };
    const bool is_plain =
        request_.traffic.input.format.is_plain() && request_.traffic.output.format.is_plain();
    if (goes_along(sketch_) && (!is_plain || has_contiguous_rows(request_))) {
      const auto kernels = kernels_of(Family::bluestein, chooser_.precision_);
      std::size_t tries_left = padded_candidates;
      for (auto kernel = std::ranges::lower_bound(kernels, 2 * n, {}, &KernelSpec::points);
           kernel != kernels.end() && tries_left > 0; ++kernel) {
        if (kernel->variant != (is_plain ? Variant::plain : Variant::general)) continue;
        LaunchRequest chosen = launch_;
        chosen.passes[0].leaf = {&*kernel, kernel->schedule, n};
        offer_as_it_is(chosen, chooser_.model_, best_);
        --tries_left;
      }
    }
    if (n > 2 && is_prime(n)) probe_steps(Step::rader, n - 1);
    for (const std::int64_t length :
         smooth_numbers(2 * n, 3 * n, 5) | std::views::take(padded_candidates)) {
      const double before = best_.bar();
      if (effort_ == Effort::probe && !best_.empty()) return;
      probe_steps(Step::staged_chirp, length);
      if (!searches_.empty() &&
          searches_.back().microseconds() > probe_slack * probe_slack * before)
        return;
    }
  }

  LeafChooser& chooser_;
  const LaunchRequest& launch_;
  const PassRequest& request_;
  const Schedule& sketch_;
  Effort effort_;
  Shortlist<Choice>& best_;
  std::vector<InterpreterSearch> searches_;
  InterpreterSearch::Judge judge_ = [this](const Leaf& leaf, const Demand& demand) {
    const double time =
        chooser_.model_.microseconds(*leaf.kernel, leaf.schedule.threads, demand, launch_.occasion);
    if (time < best_.bar()) best_.offer({{leaf}, time});
    return time;
  };
};

// Both passes have one kernel and one size of block.
class LeafChooser::TwoPasses {
 public:
  TwoPasses(LeafChooser& chooser, const LaunchRequest& launch, Shortlist<Choice>& best)
      : chooser_(chooser), launch_(launch), best_(best) {}

  void choose(Effort effort) && {
    offer_fixed(launch_, chooser_.model_, best_);
    const bool is_plain = std::ranges::all_of(launch_.passes, [](const PassRequest& pass) {
      const Schedule& outline = pass.leaf.schedule;
      return !outline.splits() && !outline.merges() &&
             variant_for(outline, pass.traffic) == Variant::plain;
    });
    for (const int threads : {256, 512, 128}) {
      if (effort == Effort::probe && !best_.empty()) return;
      for (const KernelSpec& kernel : kernels_of(Family::any_fused, chooser_.precision_)) {
        if (kernel.variant == (is_plain ? Variant::plain : Variant::general))
          probe(kernel, threads);
      }
    }
    if (effort == Effort::probe) return;
    std::ranges::stable_sort(pairs_, {}, &Pair::microseconds);
    for (Pair& pair : pairs_) {
      if (pair.microseconds > probe_slack * best_.bar()) break;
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
      return InterpreterSearch(chooser_.model_, chooser_.ranking_, kernel, pass, outline,
                               pass.leaf.length);
    };
    Pair pair{search_for(launch_.passes[0]), search_for(launch_.passes[1])};
    if (!pair.producer.has_radices() || !pair.consumer.has_radices()) return;
    // Until its partner is known, a pass stands in for it.
    pair.producer.probe(
        [this](const Leaf& leaf, const Demand& demand) { return time_of(leaf, demand, demand); });
    if (pair.producer.microseconds() == never) return;
    pair.consumer.probe(beside(pair.producer, false));
    pair.microseconds = pair.consumer.microseconds();
    if (pair.microseconds < never) pairs_.push_back(pair);
  }

  [[nodiscard]] double time_of(const Leaf& leaf, const Demand& one, const Demand& other) const {
    return chooser_.model_.microseconds(*leaf.kernel, leaf.schedule.threads, one, other,
                                        launch_.occasion);
  }

  InterpreterSearch::Judge beside(const InterpreterSearch& partner, bool produces) {
    return [this, &partner, produces](const Leaf& leaf, const Demand& demand) {
      const double time = time_of(leaf, demand, partner.demand());
      if (time < best_.bar()) {
        best_.offer({{produces ? leaf : partner.leaf(), produces ? partner.leaf() : leaf}, time});
      }
      return time;
    };
  }

  LeafChooser& chooser_;
  const LaunchRequest& launch_;
  Shortlist<Choice>& best_;
  std::vector<Pair> pairs_;
};

bool is_alike(const Choice& a, const Choice& b) {
  return is_alike(a.leaves[0], b.leaves[0]) && is_alike(a.leaves.back(), b.leaves.back());
}

bool LeafChooser::can_do_directly(std::int64_t length) {
  const Schedule staged{.input = {.step = Step::staged}, .output = {.step = Step::staged}};
  return std::ranges::any_of(
      kernels_of(Family::any_transform, precision_),
      [&](const KernelSpec& kernel) { return !ranking_.leading(kernel, staged, length).empty(); });
}

Shortlist<Choice> LeafChooser::choose(const LaunchRequest& launch, Effort effort) {
  Shortlist<Choice> best(effort == Effort::probe ? 1 : count_);
  if (!launch.passes[0].leaf.is_sketch()) {
    offer_as_it_is(launch, model_, best);
  } else if (launch.passes.size() == 1) {
    OnePass(*this, launch, effort, best).choose();
  } else {
    TwoPasses(*this, launch, best).choose(effort);
  }
  return best;
}

}  // namespace kilnfft::detail
