// Two elements meet if some steps d[i], not all zero and each shorter than its index's length, have
// a sum of d[i] * stride[i] that is zero. From the longest stride down, only those steps are tried
// that the shorter strides could still undo.
#include "lib/overlap.hpp"

#include <algorithm>
#include <cstdlib>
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

}  // namespace

Overlap overlap_of(Array array) {
  std::erase_if(array.indices, [](const Array::Index& index) { return index.length == 1; });
  for (Array::Index& index : array.indices) index.stride = std::abs(index.stride);
  std::ranges::sort(array.indices, {}, &Array::Index::stride);
  return Search(std::move(array.indices)).run();
}

}  // namespace kilnfft::detail
