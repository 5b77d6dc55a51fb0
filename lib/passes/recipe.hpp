// How a task is to be done: a value, chosen with no GPU, that says nothing of memory.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lib/model/cost/footprint.hpp"

namespace kilnfft::detail {

// What one block does, and the kernel that can do it.
struct Leaf {
  const KernelSpec* kernel = nullptr;
  Schedule schedule;
  std::int64_t length = 1;  // of its DFT: the schedule's, unless that is a convolution's

  // A fixed kernel's pass, or the first of its two.
  static Leaf of(const KernelSpec& kernel) {
    return {&kernel, kernel.schedule, kernel.schedule.length()};
  }
  static Leaf consumer_of(const KernelSpec& kernel) {
    return {&kernel, kernel.consumer, kernel.consumer.length()};
  }
  // A leaf that is still to be chosen: enough to lay its pass over memory. Its kernel stands for
  // an interpreter's family, and a box has each axis's length for a radix.
  static Leaf sketch(Family family, const Schedule& outline, std::int64_t length);
  [[nodiscard]] bool is_sketch() const { return schedule.threads == 0; }
  [[nodiscard]] bool is_exchange() const { return kernel->family == Family::exchange; }
};

enum class Algorithm : std::uint8_t {
  // The length is the product of the leaves' lengths, a pass each. The last leaf may be Rader's or
  // Bluestein's algorithm inside a block.
  factors,
  // Bluestein's algorithm over several passes: descents, a convolution, and the mirrored ascents.
  long_bluestein,
  // Neighbouring axes in one launch: a box, or two fused leaves.
  joint_axes,
  // No transform: only a real one's split or merge.
  exchange,
};

struct Recipe {
  Algorithm algorithm = Algorithm::factors;
  std::int64_t length = 1;
  std::vector<Leaf> leaves;
  // If the first two passes share a launch, and others follow: how many neighbouring columns pass
  // through L2 together.
  std::int64_t fused_width = 1;
  // Or, if the batch is interleaved, how many of its neighbouring members do.
  std::int64_t fused_members = 1;
  // If the batch goes through scratch a slice at a time: whether a slice is only what L2 holds.
  bool has_slices_in_l2 = false;
  // If it is one pass: whether its lanes run along the longest loop, rather than the closest.
  bool has_far_lanes = false;
  double microseconds = 0;  // predicted
  Footprint footprint;

  [[nodiscard]] bool is_fused() const { return detail::is_fused(leaves.front().kernel->family); }
  [[nodiscard]] bool is_clustered() const {
    return leaves.front().kernel->family == Family::cluster;
  }
  [[nodiscard]] std::int64_t padded_length() const;
  // How many of its chain's steps it does.
  [[nodiscard]] std::size_t steps() const;
};

// One after another, they do all the steps of a chain.
using Recipes = std::vector<Recipe>;

// Whether the split or merge is a step of its own.
bool has_exchange(const Recipes& recipes);

// Of the lengths that Rader's or Bluestein's algorithm transforms, or 1.
std::int64_t longest_convolution(const Recipes& recipes);

struct Strategy {
  Recipes recipes;
  double microseconds = 0;  // predicted
  Footprint footprint;
  bool is_for_unaligned = false;  // so moves a real array's samples singly, whatever its strides
};

// Whether two differ in no more than the shapes of their blocks.
bool is_alike(const Leaf& a, const Leaf& b);
bool is_alike(const Recipe& a, const Recipe& b);
bool is_alike(const Strategy& a, const Strategy& b);

// As in "split(direct(16x16), rader(101; 10x10))".
std::string to_string(const Recipe& recipe);

}  // namespace kilnfft::detail
