#include "lib/axis_planner.hpp"

#include <algorithm>
#include <cmath>

#include "lib/long_bluestein.hpp"
#include "lib/model/number_theory.hpp"
#include "lib/model/search.hpp"

namespace kilnfft::detail {
namespace {

using Lengths = std::vector<std::int64_t>;

constexpr int cheap_prime = 13;

// Up to `count` of `lengths`, those nearest in ratio to `ideal` first.
Lengths nearest(Lengths lengths, double ideal, std::size_t count) {
  std::ranges::stable_sort(lengths, {}, [ideal](std::int64_t length) {
    return std::abs(std::log(static_cast<double>(length) / ideal));
  });
  lengths.resize(std::min(lengths.size(), count));
  return lengths;
}

class AxisPlanner {
 public:
  AxisPlanner(const Task& task, LeafChooser& chooser, Purpose purpose)
      : task_(task),
        device_(chooser.device()),
        chooser_(chooser),
        is_for_speed_(purpose == Purpose::speed),
        n_(task.axis().length),
        bytes_(element_bytes(task.precision)),
        passes_(task, device_) {}

  Recipe choose() && {
    consider_factors({n_});
    const bool is_paired = task_.pairing != Pairing::none;
    if (is_for_speed_ && !is_paired) {
      const FusedChoice choice =
          chooser_.clustered(passes_.request(Lengths{n_}, 0, task_.members()));
      consider({.length = n_,
                .leaves = {choice.producer, choice.consumer},
                .microseconds = choice.microseconds});
    }
    // The columns of a first pass can be mirrored only while they are one digit.
    const int most = task_.pairing == Pairing::merge ? 2 : most_passes;
    for (int passes = 2; passes <= most && may_be_beaten_by(passes); ++passes) {
      consider_splits({}, n_, passes);
    }
    // Padding costs workspace, which a smooth length need never pay.
    const bool may_pad = best_.microseconds == never || !is_smooth(n_, cheap_prime);
    if (is_for_speed_ && !is_paired && may_pad && may_be_beaten_by(5)) {
      consider(choose_long_bluestein(task_, chooser_));
    }
    return std::move(best_);
  }

 private:
  // Whether the best so far is slower than so many passes could be, the first two of them fused.
  [[nodiscard]] bool may_be_beaten_by(int passes) const {
    if (!is_for_speed_) return best_.microseconds == never;
    return best_.microseconds > CostModel::least_microseconds(device_, 2 * task_.bytes(), passes);
  }

  void consider(Recipe recipe) {
    if (recipe.microseconds < best_.microseconds) best_ = std::move(recipe);
  }

  // Only the last pass has no twiddles after it, and so only it can be a convolution.
  Choice choose_pass(const PassRequest& request) {
    if (!is_for_speed_) return chooser_.direct_by_interpreter(request);
    const Choice choice = chooser_.direct(request);
    if (!request.traffic.in_columns && !request.is_paired() &&
        (choice.microseconds == never || !is_smooth(request.length, cheap_prime))) {
      const Choice other = chooser_.by_convolution(request);
      if (other.microseconds < choice.microseconds) return other;
    }
    return choice;
  }

  void consider_factors(const Lengths& lengths) {
    const Buffer between = task_.between_passes(device_);
    const bool is_sliced = between == Buffer::scratch && lengths.size() > 1;
    const std::int64_t members =
        is_sliced ? task_.members_in_scratch(n_, device_) : task_.members();
    Recipe recipe{.length = n_};
    double after_second = 0;
    for (std::size_t i = lengths.size(); i-- > 0;) {
      if (i == 1) after_second = recipe.microseconds;
      const Choice choice = choose_pass(passes_.request(lengths, i, members));
      recipe.leaves.insert(recipe.leaves.begin(), choice.leaf);
      recipe.microseconds += task_.slices_of(members) * choice.microseconds;
      if (choice.microseconds == never) return;
    }
    consider(recipe);
    if (!is_for_speed_ || lengths.size() == 1 || between == Buffer::source ||
        passes_.input_order() != passes_.output_order())
      return;
    recipe.microseconds = after_second;
    if (passes_.input_order() == Order::along) {
      consider_fusing(lengths, recipe, lengths.size() == 2 ? task_.members() : members);
    } else if (lengths.size() == 2 && task_.pairing == Pairing::none) {
      consider_fusing_columns(lengths);
    }
  }

  // `rest` has the time of the passes after the second.
  void consider_fusing(const Lengths& lengths, const Recipe& rest, std::int64_t members) {
    const std::int64_t plane_bytes = lengths[0] * lengths[1] * bytes_;
    // A 16-bit output cannot hold a row between passes, so even a ring that overflows L2 is better
    // than the alternative, which is scratch and a launch for each row.
    const bool takes_any_ring = lengths.size() == 2 && task_.conversion.output.is_narrow;
    const std::int64_t most_bytes =
        takes_any_ring ? task_.scratch_budget / 2 : task_.most_unit_bytes(device_);
    Lengths widths = lengths.size() == 2 ? Lengths{1} : divisors(lengths.back());
    std::erase_if(widths, [&](std::int64_t width) { return width > most_bytes / plane_bytes; });
    for (const std::int64_t width : nearest(
             widths, static_cast<double>(most_bytes) / 2 / static_cast<double>(plane_bytes), 2)) {
      PassRequest producer = passes_.request(lengths, 0, members);
      if (lengths.size() > 2) producer.traffic.lanes = width;
      const FusedChoice choice = chooser_.fused(
          Family::fused, producer, passes_.request(lengths, 1, members), width * plane_bytes);
      Recipe recipe = rest;
      recipe.leaves[0] = choice.producer;
      recipe.leaves[1] = choice.consumer;
      recipe.fused_width = width;
      recipe.microseconds += task_.slices_of(members) * choice.microseconds;
      consider(recipe);
    }
  }

  // A unit is the whole of some neighbouring members of an interleaved batch.
  void consider_fusing_columns(const Lengths& lengths) {
    const std::int64_t most = task_.most_unit_bytes(device_) / (n_ * bytes_);
    Lengths widths = divisors(task_.loops.front().length);
    std::erase_if(widths, [&](std::int64_t width) { return width == 1 || width > most; });
    for (const std::int64_t width : nearest(widths, static_cast<double>(most) / 4, 2)) {
      PassRequest producer = passes_.request(lengths, 0, task_.members());
      PassRequest consumer = passes_.request(lengths, 1, task_.members());
      producer.traffic.lanes = consumer.traffic.lanes = width;
      const FusedChoice choice =
          chooser_.fused(Family::fused, producer, consumer, width * n_ * bytes_);
      consider({.length = n_,
                .leaves = {choice.producer, choice.consumer},
                .fused_members = width,
                .microseconds = choice.microseconds});
    }
  }

  // Extends `chosen` by `passes` factors of `rest`, trying the few most even ways.
  void consider_splits(Lengths chosen, std::int64_t rest, int passes) {
    if (passes == 1) {
      chosen.push_back(rest);
      if (rest <= max_tile_points) consider_factors(chosen);
      return;
    }
    Lengths factors = divisors(rest);
    std::erase_if(factors, [&](std::int64_t factor) {
      return factor == 1 || factor == rest || factor > longest_column;
    });
    const int total_passes = passes + static_cast<int>(chosen.size());
    int tries_left = total_passes == 2 ? 5 : 6 - total_passes;
    chosen.push_back(0);
    for (const std::int64_t factor :
         nearest(factors, std::pow(rest, 1.0 / passes), factors.size())) {
      if (!chooser_.can_do_directly(factor)) continue;
      chosen.back() = factor;
      consider_splits(chosen, rest / factor, passes - 1);
      if (--tries_left == 0 || !may_be_beaten_by(total_passes)) break;
    }
  }

  const Task& task_;
  const DeviceDescription& device_;
  LeafChooser& chooser_;
  bool is_for_speed_;
  std::int64_t n_;
  int bytes_;
  AxisPasses passes_;
  Recipe best_{.microseconds = never};
};

}  // namespace

Recipe choose_axis(const Task& task, LeafChooser& chooser, Purpose purpose) {
  if (!task.is_only_pairing) return AxisPlanner(task, chooser, purpose).choose();
  const Choice choice = chooser.exchange(task);
  return {.algorithm = Algorithm::exchange,
          .length = task.axis().length,
          .leaves = {choice.leaf},
          .microseconds = choice.microseconds};
}

}  // namespace kilnfft::detail
