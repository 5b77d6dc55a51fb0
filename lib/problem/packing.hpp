// The strides of row-major arrays with no gaps.
#pragma once

#include <cstdint>

#include "kilnfft/problem.hpp"

namespace kilnfft::detail {

// Takes a problem's dimensions from the fastest to the slowest. Validation reports an overflow.
class Packing {
 public:
  Packing(Kind kind, Placement placement) : kind_(kind), placement_(placement) {}

  // A dimension packed round the earlier ones.
  Dimension next(std::int64_t length);

 private:
  Kind kind_;
  Placement placement_;
  bool is_first_ = true;
  std::int64_t input_stride_ = 1;
  std::int64_t output_stride_ = 1;
};

}  // namespace kilnfft::detail
