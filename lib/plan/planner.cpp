#include "lib/plan/planner.hpp"

#include <algorithm>
#include <list>

#include "kilnfft/error.hpp"
#include "lib/algorithms/axis_planner.hpp"
#include "lib/algorithms/joint_axes.hpp"
#include "lib/algorithms/long_bluestein.hpp"
#include "lib/passes/chain.hpp"
#include "lib/problem/arrays.hpp"

namespace kilnfft::detail {
namespace {

// Chooses where a chain is cut into tasks. Only the steps nearest to the rows are ever joined, as
// the others could not read whole cache lines.
class ChainPlanner {
 public:
  ChainPlanner(const Problem& problem, LeafChooser& chooser)
      : problem_(problem), chooser_(chooser), best_(chooser.count()) {}

  Shortlist<Strategy> choose(bool moves_pairs) && {
    consider_chains(moves_pairs);
    if (best_.empty()) {
      throw Error(ErrorCode::unsupported_device,
                  to_string(problem_) + ": this build's catalogue has no kernels for it on the " +
                      chooser_.model().device.name +
                      (chooser_.means().workspace ? "" : " that need no workspace"));
    }
    // Each launch has chosen for itself, but all of them may gain by sharing an interpreter.
    const std::vector<const KernelSpec*> interpreters = crowded_interpreters(best_.best());
    for (const KernelSpec* interpreter : interpreters) {
      chooser_.keep_to(*interpreter, interpreters.size() == 1);
      consider_chains(moves_pairs);
    }
    return std::move(best_);
  }

 private:
  using Cut = std::vector<RecipeSearch*>;  // for each of its tasks

  // Those that vie with other kernels for the instruction cache.
  [[nodiscard]] std::vector<const KernelSpec*> crowded_interpreters(
      const Strategy& strategy) const {
    constexpr double negligible = 0.02;
    std::vector<const KernelSpec*> found;
    if (chooser_.purpose() != Purpose::speed ||
        strategy.footprint.microseconds() < negligible * strategy.microseconds)
      return found;
    bool has_fixed = false;
    for (const Recipe& recipe : strategy.recipes) {
      for (const Leaf& leaf : recipe.leaves) {
        has_fixed = has_fixed || is_fixed(leaf.kernel->family);
        if (is_interpreter(leaf.kernel->family) && std::ranges::count(found, leaf.kernel) == 0)
          found.push_back(leaf.kernel);
      }
    }
    if (found.size() == 1 && !has_fixed) found.clear();
    return found;
  }

  void consider_chains(bool moves_pairs) {
    const DeviceDescription& device = chooser_.model().device;
    const Chain chain(problem_, {.moves_pairs = moves_pairs});
    const std::size_t steps = chain.size();
    const Task whole = chain.task(0, steps);
    const auto may_take = [&](std::size_t passes) {
      if (chooser_.purpose() != Purpose::speed) return best_.empty();
      return least_microseconds(whole, {static_cast<int>(passes)}, chooser_.model()) < best_.bar();
    };
    if (steps <= device::max_box_axes) consider({probe(whole, best_.bar())});
    if (steps > 1 && may_take(2)) {
      consider_cuts(chain.of_first_part(device),
                    std::min<std::size_t>(steps - 1, device::max_box_axes));
    }
    if (is_halved(problem_) && may_take(steps + 1)) {
      consider_cuts(Chain(problem_, {moves_pairs, true}).of_first_part(device), 1);
    }
    if (chooser_.purpose() == Purpose::speed) refine_cuts();
    cuts_.clear();
    searches_.clear();
  }

  RecipeSearch* probe(Task task, double limit, const Footprint& earlier = {}) {
    RecipeSearch& search = searches_.emplace_back(std::move(task), chooser_, limit, earlier);
    if (search.task().axes.size() == 1) {
      sketch_axis(search);
    } else {
      sketch_joint_axes(search);
    }
    return &search;
  }

  static double microseconds(const Cut& cut) {
    double sum = 0;
    for (const RecipeSearch* search : cut) sum += search->best_microseconds();
    return sum;
  }

  void consider(Cut cut) {
    if (microseconds(cut) >= probe_slack * best_.bar()) return;
    offer(cut);
    cuts_.push_back(std::move(cut));
  }

  void offer(const Cut& cut) {
    if (microseconds(cut) >= best_.bar()) return;
    Shortlist<Strategy> strategies(chooser_.count());
    strategies.offer({});
    for (const RecipeSearch* search : cut) {
      strategies.extend(search->best(), [](Strategy& strategy, const Recipe& recipe) {
        strategy.recipes.push_back(recipe);
      });
    }
    best_.merge(std::move(strategies));
  }

  // Only once all have been probed is it known which are worth the effort.
  void refine_cuts() {
    std::ranges::stable_sort(cuts_, {}, microseconds);
    for (const Cut& cut : cuts_) {
      Footprint earlier;
      for (RecipeSearch* search : cut) {
        const double others = microseconds(cut) - search->best_microseconds();
        search->refine(best_.bar() - others / probe_slack, earlier);
        earlier.add(search->best().best().footprint);
      }
      offer(cut);
    }
  }

  void consider_cuts(const Chain& chain, std::size_t most_joined) {
    if (!chooser_.means().workspace && chain.stash_bytes() > 0) return;
    std::vector<Task> tasks;
    std::vector<double> times;  // the least that each could take, and then what it does
    tasks.reserve(chain.size());
    times.reserve(chain.size());
    for (std::size_t step = 0; step < chain.size(); ++step) {
      tasks.push_back(chain.task(step));
      times.push_back(least_microseconds(tasks.back(), {}, chooser_.model()));
    }
    const auto limit_for = [&](std::size_t first, std::size_t count) {
      double limit = best_.bar();
      for (std::size_t step = 0; step < times.size() && limit < never; ++step) {
        if (step < first || step >= first + count) limit -= times[step];
      }
      return limit;
    };

    Cut singly;
    Footprint earlier;
    for (std::size_t step = 0; step < chain.size(); ++step) {
      // A step's recipes may yet go with joined steps, whose time is not known.
      const double limit = most_joined > 1 ? best_.bar() : limit_for(step, 1);
      const RecipeSearch& search =
          *singly.emplace_back(probe(std::move(tasks[step]), limit, earlier));
      if (search.has_any()) earlier.add(search.best().best().footprint);
      times[step] = search.best_microseconds();
      if (most_joined == 1 && !search.has_any()) return;
    }
    consider(singly);
    for (std::size_t joined = 2; joined <= most_joined; ++joined) {
      const std::size_t first = problem_.kind == Kind::complex_to_real ? chain.size() - joined : 0;
      Cut cut = singly;
      const auto start = cut.begin() + static_cast<std::ptrdiff_t>(first);
      *start = probe(chain.task(first, joined), limit_for(first, joined));
      cut.erase(start + 1, start + static_cast<std::ptrdiff_t>(joined));
      consider(std::move(cut));
    }
  }

  const Problem& problem_;
  LeafChooser& chooser_;
  Shortlist<Strategy> best_;
  std::list<RecipeSearch> searches_;
  std::vector<Cut> cuts_;
};

Shortlist<Strategy> search(const Problem& problem, const CostModel& model, Means means,
                           Purpose purpose, std::size_t count) {
  LeafChooser chooser(working_precision(problem.precision), model, purpose, count, means);
  return ChainPlanner(problem, chooser).choose(purpose != Purpose::fallback && has_pairs(problem));
}

// A long convolution keeps all passes but one, since others would need a filter of their own.
Recipes unaligned_recipes(const Problem& problem, const CostModel& model, Means means,
                          Recipes usual) {
  const bool is_first = problem.kind == Kind::real_to_complex;
  Recipe& real_end = is_first ? usual.front() : usual.back();
  if (real_end.algorithm == Algorithm::long_bluestein) {
    const Chain chain = Chain(problem, {.pairs_apart = true}).of_first_part(model.device);
    LeafChooser chooser(working_precision(problem.precision), model, Purpose::fallback);
    RecipeSearch alike(chain.task(is_first ? 0 : chain.size() - 1), chooser, never, {});
    resketch_long_bluestein(real_end, alike);
    if (alike.has_any()) {
      real_end = alike.best().best();
      return usual;
    }
  }
  return search(problem, model, means, Purpose::fallback, 1).best().recipes;
}

}  // namespace

Strategy choose_strategy(const Problem& problem, const CostModel& model, Means means,
                         Purpose purpose) {
  if (problem.axes.empty()) return {};
  return search(problem, model, means, purpose, 1).best();
}

// In place, a pointer is always aligned for the bins.
bool may_be_unaligned(const Problem& problem) {
  return !problem.axes.empty() && has_pairs(problem) &&
         problem.placement == Placement::out_of_place;
}

Strategy unaligned_strategy(const Problem& problem, const CostModel& model, const Strategy& usual,
                            Means means) {
  return {.recipes = unaligned_recipes(problem, model, means, usual.recipes),
          .is_for_unaligned = true};
}

bool serves_in_place(const Strategy& strategy, const Problem& out_of_place, const Problem& in_place,
                     const CostModel& model) {
  // A longer row may be transformed within the stash, which a problem in place does not have.
  const auto is_short_row = [&](const Dimension& axis) {
    return axis.input_stride == 1 && axis.output_stride == 1 &&
           axis.length * element_bytes(Precision::f64) <= workspace_budget_bytes / 6;
  };
  if (in_place.axes.size() != 1 || !is_short_row(in_place.axes.front())) return false;
  // Real rows in place are padded, which a kernel that takes many as one run cannot skip.
  const auto minds_padding = [](const Recipe& recipe) {
    return recipe.leaves.front().schedule.is_packed();
  };
  if (in_place.axes != out_of_place.axes || has_pairs(in_place) != has_pairs(out_of_place) ||
      (in_place.loops != out_of_place.loops &&
       std::ranges::any_of(strategy.recipes, minds_padding)))
    return false;
  constexpr double negligible = 1.02;
  return predict(requests_for(in_place, strategy, model.device), model) <
         negligible * strategy.microseconds;
}

std::vector<Strategy> best_strategies(const Problem& problem, const CostModel& model,
                                      std::size_t count) {
  std::vector<Strategy> strategies{choose_strategy(problem, model)};
  if (problem.axes.empty()) return strategies;
  for (const Strategy& other : search(problem, model, {}, Purpose::speed, count)) {
    if (strategies.size() == count || is_alike(other, strategies.front())) continue;
    strategies.push_back(other);
  }
  return strategies;
}

std::vector<LaunchRequest> requests_for(const Problem& problem, const Strategy& strategy,
                                        const DeviceDescription& device) {
  const Recipes& recipes = strategy.recipes;
  const Chain whole(problem, {has_pairs(problem), has_exchange(recipes)});
  const Chain chain = recipes.size() == 1 ? whole : whole.of_first_part(device);
  std::vector<LaunchRequest> launches;
  std::size_t step = 0;
  for (const Recipe& recipe : recipes) {
    std::ranges::move(requests_for(chain.task(step, recipe.steps()), recipe, device),
                      std::back_inserter(launches));
    step += recipe.steps();
  }
  return launches;
}

}  // namespace kilnfft::detail
