// The first pass of a long row's split, twiddles included, for only some of its columns.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/plan/bind.hpp"

namespace kilnfft::detail {

class ColumnPass {
 public:
  // The first column must be a multiple of this, for its twiddles to start a group of their table.
  static constexpr std::int64_t granule = device::StoredPowers::group;

  // The data is a packed matrix of `length` rows, with `count` of the row's `columns`.
  ColumnPass(Precision precision, std::int64_t length, std::int64_t columns, std::int64_t first,
             std::int64_t count, Device& device);

  static bool can_do(Precision precision, std::int64_t length, const Device& device);

  // It may be in place.
  void enqueue(Kind kind, const std::byte* input, std::byte* output, Stream stream) const;

 private:
  Device& device_;
  BoundLaunch launches_[2];  // forward and inverse
  std::shared_ptr<const Tables> tables_;
};

}  // namespace kilnfft::detail
