#include "lib/passes/recipe.hpp"

#include <algorithm>
#include <span>

namespace kilnfft::detail {
namespace {

std::string to_string(const Leaf& leaf) {
  const Schedule& schedule = leaf.schedule;
  const std::string radices = schedule.radices.empty() ? "1" : radices_text(schedule, " by ");
  if (schedule.splits()) return "r2c(" + radices + ")";
  if (schedule.merges()) return "c2r(" + radices + ")";
  if (leaf.length == schedule.length()) return "direct(" + radices + ")";
  return (leaf.schedule.input.step == Step::rader ? "rader(" : "bluestein(") +
         std::to_string(leaf.length) + "; " + radices + ")";
}

std::string split_text(std::span<const Leaf> leaves, bool is_fused) {
  std::string text = "split(";
  if (is_fused) text += "fused(";
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    text += (i == 0 ? "" : ", ") + to_string(leaves[i]) + (is_fused && i == 1 ? ")" : "");
  }
  return text + ")";
}

std::span<const Leaf> forward_leaves(const Recipe& recipe) {
  const bool is_mirrored = recipe.algorithm == Algorithm::long_bluestein;
  return std::span(recipe.leaves)
      .first(is_mirrored ? recipe.leaves.size() / 2 + 1 : recipe.leaves.size());
}

}  // namespace

Leaf Leaf::sketch(Family family, const Schedule& outline, std::int64_t length) {
  static constexpr KernelSpec unchosen[] = {{.family = Family::any_transform},
                                            {.family = Family::any_convolution},
                                            {.family = Family::any_fused}};
  return {std::ranges::find(unchosen, family, &KernelSpec::family), outline, length};
}

std::int64_t Recipe::padded_length() const {
  std::int64_t product = 1;
  for (const Leaf& leaf : forward_leaves(*this)) product *= leaf.length;
  return product;
}

std::size_t Recipe::steps() const {
  if (algorithm != Algorithm::joint_axes) return 1;
  std::size_t count = 0;
  for (const Leaf& leaf : leaves) count += leaf.schedule.rank();
  return count;
}

bool has_exchange(const Recipes& recipes) {
  return std::ranges::count(recipes, Algorithm::exchange, &Recipe::algorithm) > 0;
}

std::int64_t longest_convolution(const Recipes& recipes) {
  std::int64_t longest = 1;
  for (const Recipe& recipe : recipes) {
    const Leaf& last = recipe.leaves.back();
    if (recipe.algorithm == Algorithm::long_bluestein) longest = std::max(longest, recipe.length);
    if (last.schedule.flow == Flow::round_trip) longest = std::max(longest, last.length);
  }
  return longest;
}

bool is_alike(const Leaf& a, const Leaf& b) {
  return a.kernel == b.kernel && a.schedule.radices == b.schedule.radices &&
         a.schedule.input == b.schedule.input && a.schedule.output == b.schedule.output;
}

bool is_alike(const Recipe& a, const Recipe& b) {
  return a.fused_width == b.fused_width && a.fused_members == b.fused_members &&
         a.has_slices_in_l2 == b.has_slices_in_l2 && a.has_far_lanes == b.has_far_lanes &&
         std::ranges::equal(a.leaves, b.leaves, [](auto& x, auto& y) { return is_alike(x, y); });
}

bool is_alike(const Strategy& a, const Strategy& b) {
  return std::ranges::equal(a.recipes, b.recipes, [](auto& x, auto& y) { return is_alike(x, y); });
}

std::string to_string(const Recipe& recipe) {
  if (recipe.leaves.size() == 1) return to_string(recipe.leaves.front());
  if (recipe.is_clustered() || recipe.algorithm == Algorithm::joint_axes) {
    return (recipe.is_clustered() ? "cluster(" : "fused(") + to_string(recipe.leaves[0]) + ", " +
           to_string(recipe.leaves[1]) + ")";
  }
  std::string split = split_text(forward_leaves(recipe), recipe.is_fused());
  if (recipe.algorithm == Algorithm::factors) return split;
  return "bluestein(" + std::to_string(recipe.length) + "; " + split + ")";
}

}  // namespace kilnfft::detail
