// Two elements meet if some steps d[i], not all zero and each shorter than its index's length, have
// a sum of d[i] * stride[i] that is zero. From the longest stride down, only those steps are tried
// that the shorter strides could still undo.
#include "lib/problem/overlap.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <vector>

namespace kilnfft::detail {
namespace {

constexpr int most_tries = 1 << 20;

class Search {
 public:
  explicit Search(std::vector<Array::Index> indices) : indices_(std::move(indices)) {
    for (const auto& [length, stride] : indices_) {
      is_nested_ = is_nested_ && stride > reaches_.back();
      reaches_.push_back(reaches_.back() + (length - 1) * stride);
    }
  }

  Overlap run() {
    if (is_nested_) return Overlap::nested;
    if (indices_.front().stride == 0 || can_undo(indices_.size(), 0, false)) return Overlap::found;
    return tries_ > most_tries ? Overlap::undecided : Overlap::interleaved;
  }

 private:
  // By steps along the first `count` indices.
  bool can_undo(std::size_t count, std::int64_t distance, bool has_moved) {
    if (count == 0) return has_moved && distance == 0;
    const auto [length, stride] = indices_[count - 1];
    const std::int64_t reach = reaches_[count - 1];
    const std::int64_t last = std::min(length - 1, (distance + reach) / stride);
    const std::int64_t first = has_moved ? std::max(1 - length, (distance - reach) / stride) : 0;
    for (std::int64_t step = first; step <= last && ++tries_ <= most_tries; ++step) {
      const std::int64_t left = std::abs(distance - step * stride);
      if (left <= reach && can_undo(count - 1, left, has_moved || step != 0)) return true;
    }
    return false;
  }

  std::vector<Array::Index> indices_;     // by increasing stride, none negative
  std::vector<std::int64_t> reaches_{0};  // of the first so many
  bool is_nested_ = true;
  int tries_ = 0;
};

// Whether a number is a sum of d[i] * stride[i], with each d[i] from zero to below its length.
class Sums {
 public:
  // No stride may be negative. Indices that fill each other's gaps become one.
  explicit Sums(std::vector<Array::Index> indices) {
    std::erase_if(indices,
                  [](const auto& index) { return index.length == 1 || index.stride == 0; });
    std::ranges::sort(indices, {}, &Array::Index::stride);
    for (const auto& [length, stride] : indices) {
      Level* const last = levels_.empty() ? nullptr : &levels_.back();
      const std::int64_t reach = (last != nullptr ? last->reach : 0) + (length - 1) * stride;
      if (last != nullptr && stride % last->stride == 0 && stride / last->stride <= last->length) {
        last->length += (length - 1) * (stride / last->stride);
        last->reach = reach;
      } else {
        levels_.push_back(
            {length, stride, reach, std::gcd(last != nullptr ? last->divisor : 0, stride)});
      }
    }
  }

  // Whether any of the `width` numbers up to `most` is one.
  bool reach(std::int64_t most, std::int64_t width) { return reach(levels_.size(), most, width); }

 private:
  struct Level {
    std::int64_t length;
    std::int64_t stride;
    // With all the shorter strides:
    std::int64_t reach;
    std::int64_t divisor;
  };

  bool reach(std::size_t count, std::int64_t most, std::int64_t width) {
    if (count == 0) return most < width;
    const Level& level = levels_[count - 1];
    if (most % level.divisor >= width) return false;
    const std::int64_t below = count > 1 ? levels_[count - 2].reach : 0;
    for (std::int64_t step = std::min(level.length - 1, most / level.stride);
         step >= 0 && most - step * level.stride < below + width && ++tries_ <= most_tries;
         --step) {
      if (reach(count - 1, most - step * level.stride, width)) return true;
    }
    return false;
  }

  std::vector<Level> levels_;  // by increasing stride
  int tries_ = 0;
};

}  // namespace

// Count up from the first array's lowest byte, and down from the second's highest: the two counts
// reach the same byte if they add up to the distance between those.
bool share_a_byte(const Array& first, const Array& second, std::int64_t distance) {
  const Span lower = first.span();
  const Span upper = second.span();
  if (lower.begin >= distance + upper.end || distance + upper.begin >= lower.end) return false;
  std::vector<Array::Index> indices;
  for (const Array* array : {&first, &second}) {
    for (const auto& [length, stride] : array->indices)
      indices.push_back({length, std::abs(stride) * array->element_bytes()});
  }
  return Sums(std::move(indices))
      .reach(distance + upper.end - 1 - lower.begin,
             first.element_bytes() + second.element_bytes() - 1);
}

Overlap overlap_of(Array array) {
  std::erase_if(array.indices, [](const Array::Index& index) { return index.length == 1; });
  for (Array::Index& index : array.indices) index.stride = std::abs(index.stride);
  std::ranges::sort(array.indices, {}, &Array::Index::stride);
  return Search(std::move(array.indices)).run();
}

}  // namespace kilnfft::detail
