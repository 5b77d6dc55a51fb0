#include "lib/planner.hpp"

#include <optional>

#include "kilnfft/error.hpp"
#include "lib/arrays.hpp"
#include "lib/axis_planner.hpp"
#include "lib/chain.hpp"
#include "lib/joint_axes.hpp"

namespace kilnfft::detail {
namespace {

// Chooses where a chain is cut into tasks. Only the steps nearest to the rows are ever joined, as
// the others could not read whole cache lines.
class ChainPlanner {
 public:
  ChainPlanner(const Problem& problem, LeafChooser& chooser, Purpose purpose)
      : problem_(problem), chooser_(chooser), purpose_(purpose) {}

  Recipes choose(bool moves_pairs) && {
    const Chain chain(problem_, {.moves_pairs = moves_pairs});
    const std::size_t steps = chain.size();
    const double bytes = 2 * chain.task(0).bytes();
    const auto may_be_beaten_by = [&](std::size_t launches) {
      return best_time_ >
             CostModel::least_microseconds(chooser_.device(), bytes, static_cast<int>(launches));
    };
    if (steps > 1 && steps <= device::max_box_axes) {
      consider({choose_joint_axes(chain.task(0, steps), chooser_)}, 1);
    }
    if (may_be_beaten_by(2))
      consider_cuts(chain, std::min<std::size_t>(steps - 1, device::max_box_axes));
    if (is_real(problem_.kind) && problem_.axes.back().length % 2 == 0 &&
        problem_.axes.back().length > 2 && may_be_beaten_by(steps + 1)) {
      consider_cuts({problem_, {.moves_pairs = moves_pairs, .pairs_apart = true}}, 1);
    }
    if (best_time_ == never) {
      throw Error(ErrorCode::unsupported_device,
                  to_string(problem_) + ": this build's catalogue has no kernels for it on the " +
                      chooser_.device().name);
    }
    return std::move(best_);
  }

 private:
  void consider(Recipes recipes, double rounds) {
    double time = 0;
    for (const Recipe& recipe : recipes) time += rounds * recipe.microseconds;
    if (time >= best_time_) return;
    best_time_ = time;
    best_ = std::move(recipes);
  }

  void consider_cuts(const Chain& whole, std::size_t most_joined) {
    const Part part = whole.parts(chooser_.device()).front();
    const Chain chain = whole.of_part(part);
    const double rounds =
        static_cast<double>(count_of(problem_.loops)) / static_cast<double>(count_of(part.loops));
    Recipes singly;
    for (std::size_t step = 0; step < chain.size(); ++step) {
      singly.push_back(choose_axis(chain.task(step), chooser_, purpose_));
    }
    for (std::size_t joined = 2; joined <= most_joined; ++joined) {
      const std::size_t first = problem_.kind == Kind::complex_to_real ? chain.size() - joined : 0;
      Recipes recipes;
      for (std::size_t step = 0; step < chain.size(); step += step == first ? joined : 1) {
        recipes.push_back(step == first ? choose_joint_axes(chain.task(first, joined), chooser_)
                                        : singly[step]);
      }
      consider(std::move(recipes), rounds);
    }
    consider(std::move(singly), rounds);
  }

  const Problem& problem_;
  LeafChooser& chooser_;
  Purpose purpose_;
  Recipes best_;
  double best_time_ = never;
};

}  // namespace

Strategy choose_strategy(const Problem& problem, const DeviceDescription& device, Purpose purpose) {
  if (problem.axes.empty()) return {};
  LeafChooser chooser(working_precision(problem.precision), device);
  const bool moves_pairs = has_pairs(problem);
  Strategy strategy{ChainPlanner(problem, chooser, purpose).choose(moves_pairs)};
  if (moves_pairs && problem.placement == Placement::out_of_place) {
    strategy.unaligned = ChainPlanner(problem, chooser, purpose).choose(false);
  }
  return strategy;
}

}  // namespace kilnfft::detail
