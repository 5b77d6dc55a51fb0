#include "lib/long_bluestein.hpp"

#include <algorithm>
#include <cmath>

#include "lib/model/number_theory.hpp"

namespace kilnfft::detail {
namespace {

int length_of(const KernelSpec& kernel) { return kernel.schedule.length(); }

Variant variant_for(Format format) { return format.is_plain() ? Variant::plain : Variant::general; }

class LongBluestein {
 public:
  LongBluestein(const Task& task, LeafChooser& chooser)
      : task_(task), chooser_(chooser), least_padded_(2 * task.axis().length) {}

  Recipe choose() && {
    for (const KernelSpec& core : kernels_of(Family::convolve, task_.precision))
      consider_fixed(core);
    if (best_.microseconds < never) return std::move(best_);
    for (const std::int64_t core : {256, 1024, 4096}) {
      for (int descents = 1; descents < most_passes; ++descents)
        consider_interpreted(core, descents);
    }
    return std::move(best_);
  }

 private:
  [[nodiscard]] std::int64_t members(std::int64_t padded) const {
    return task_.members_in_scratch(padded, chooser_.device());
  }

  // A pass over columns or, if there is just one, over the core's rows.
  [[nodiscard]] PassRequest request(std::int64_t padded, std::int64_t length,
                                    std::int64_t columns) const {
    const bool is_core = columns == 1;
    const bool is_outermost = length * columns == padded;
    const Order order = is_core ? Order::along : Order::across;
    const std::int64_t pitch = is_core ? length : columns;
    const std::int64_t widest =
        std::max(std::abs(task_.axis().input_stride), std::abs(task_.axis().output_stride));
    const std::int64_t stride = columns * (is_outermost ? widest : 1);
    const std::int64_t scratch_bytes = members(padded) * padded * element_bytes(task_.precision);
    return {.length = length,
            .input = {order},
            .output = {order},
            .input_stride = stride,
            .output_stride = stride,
            .traffic = {.transforms = members(padded) * (padded / length),
                        .lanes = is_core ? padded / length : columns,
                        // The mean of a padded side and one that is not.
                        .length = is_outermost ? 3 * length / 4 : length,
                        .input_pitch = pitch,
                        .output_pitch = pitch,
                        .in_columns = !is_core,
                        .is_in_l2 = scratch_bytes <= chooser_.device().l2_bytes / 2}};
  }

  void consider(std::int64_t padded, const std::vector<Choice>& passes) {
    Recipe recipe{.algorithm = Algorithm::long_bluestein, .length = task_.axis().length};
    for (const Choice& pass : passes) {
      recipe.leaves.push_back(pass.leaf);
      recipe.microseconds += task_.slices_of(members(padded)) * pass.microseconds;
    }
    if (recipe.microseconds < best_.microseconds) best_ = recipe;
  }

  // With the two shortest outer lengths that are long enough.
  void consider_fixed(const KernelSpec& core) {
    const auto ascents = kernels_of(Family::chirp_out, task_.precision);
    const std::int64_t columns = length_of(core);
    int tries_left = 2;
    for (const KernelSpec& descent : kernels_of(Family::chirp_in, task_.precision)) {
      const std::int64_t padded = length_of(descent) * columns;
      // The fixed kernels index the signal in 32 bits.
      if (padded < least_padded_ || padded > INT32_MAX) continue;
      const auto ascent = std::ranges::find_if(ascents, [&](const KernelSpec& kernel) {
        return length_of(kernel) == length_of(descent) &&
               kernel.variant == variant_for(task_.conversion.output);
      });
      if (descent.variant != variant_for(task_.conversion.input) || ascent == ascents.end())
        continue;
      const PassRequest outer = request(padded, length_of(descent), columns);
      consider(padded, {chooser_.fixed(descent, descent.schedule, outer),
                        chooser_.fixed(core, core.schedule, request(padded, columns, 1)),
                        chooser_.fixed(*ascent, ascent->schedule, outer)});
      if (--tries_left == 0) break;
    }
  }

  // With outer lengths that are smooth and nearly equal.
  void consider_interpreted(std::int64_t core, int descents) {
    std::vector<std::int64_t> lengths;
    std::int64_t padded = core;
    for (int left = descents; left > 0; --left) {
      const std::int64_t rest = ceil_div(least_padded_, padded);
      const auto least =
          std::max<std::int64_t>(2, left == 1 ? rest : std::lround(std::pow(rest, 1.0 / left)));
      if (least > longest_column) return;
      lengths.push_back(smooth_numbers(least, 2 * least, 5).front());
      padded *= lengths.back();
    }
    const auto pass = [&](Flow flow, Step input, Step output, const PassRequest& wanted) {
      const Schedule outline{
          task_.precision, flow, {wanted.input.order, input}, {wanted.output.order, output}};
      return chooser_.interpreted(Family::any_convolution, outline, wanted.length, wanted);
    };
    std::vector passes{
        pass(Flow::round_trip, Step::staged, Step::staged, request(padded, core, 1))};
    std::int64_t columns = core;
    for (const std::int64_t length : lengths) {
      const PassRequest wanted = request(padded, length, columns);
      columns *= length;
      const Step end = columns == padded ? Step::staged_chirp : Step::staged;
      passes.insert(passes.begin(), pass(Flow::descend, end, Step::staged, wanted));
      passes.push_back(pass(Flow::ascend, Step::staged, end, wanted));
    }
    consider(padded, passes);
  }

  const Task& task_;
  LeafChooser& chooser_;
  std::int64_t least_padded_;
  Recipe best_{.microseconds = never};
};

}  // namespace

Recipe choose_long_bluestein(const Task& task, LeafChooser& chooser) {
  return LongBluestein(task, chooser).choose();
}

}  // namespace kilnfft::detail
