#include "genfft/fixed_kernels.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "genfft/couplings/coupling.hpp"

namespace genfft {
namespace {

// The model errs alike on kernels that are alike, so a runner-up is worth timing if it differs.
double handicap(const KernelSpec& kernel, const KernelSpec& chosen) {
  constexpr double for_each_likeness = 1.04;
  const auto shape = [](const KernelSpec& each) {
    return std::tuple(each.schedule.threads, each.schedule.lanes, each.consumer.lanes,
                      each.schedule.is_packed());
  };
  const auto radices = [](const KernelSpec& each) {
    return std::tuple(each.schedule.radices, each.consumer.radices, each.schedule.axis_digits);
  };
  const bool has_shape = shape(kernel) == shape(chosen);
  const bool has_radices = radices(kernel) == radices(chosen);
  if (has_shape && has_radices) return never;
  const bool is_deeper = kernel.schedule.radices.size() + kernel.consumer.radices.size() >
                         chosen.schedule.radices.size() + chosen.consumer.radices.size();
  return has_shape || has_radices || is_deeper ? for_each_likeness : 1;
}

}  // namespace

std::vector<int> axis_lengths(const KernelSpec& outline, std::vector<int> sides) {
  if (std::accumulate(sides.begin(), sides.end(), 1.0, std::multiplies{}) > INT32_MAX) return {};
  if (outline.schedule.pairs() || outline.consumer.pairs()) {
    // The rows come first in their tile.
    int& row = sides[outline.consumer.takes_bins() ? outline.schedule.rank() : 0];
    if (row % 2 != 0 || row == 2) return {};
    row /= 2;
  }
  return sides;
}

std::vector<KernelSpec> best_fixed_kernels(const KernelSpec& outline,
                                           const std::vector<int>& lengths,
                                           const Repertoire& repertoire, std::size_t count) {
  std::vector<Choice> choices = rules_of(outline).candidates(outline, lengths, repertoire);
  std::vector<KernelSpec> kernels;
  while (kernels.size() < count) {
    const auto best = std::ranges::min_element(choices, {}, &Choice::microseconds);
    if (best == choices.end() || best->microseconds == never) break;
    const KernelSpec& chosen = kernels.emplace_back(best->kernel);
    for (Choice& other : choices) other.microseconds *= handicap(other.kernel, chosen);
  }
  return kernels;
}

}  // namespace genfft
