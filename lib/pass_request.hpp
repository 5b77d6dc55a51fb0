// A pass, as far as choosing its kernel needs to know it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "lib/model/cost.hpp"
#include "lib/task.hpp"

namespace kilnfft::detail {

struct PassRequest {
  std::int64_t length = 1;  // a box's is the product of its axes'
  Side input;               // with a direct step, or a paired one
  Side output;
  Arrangement arrangement = Arrangement::even;
  SmallList<int, device::max_box_axes> box;
  std::int64_t input_stride = 1;  // along the transform
  std::int64_t output_stride = 1;
  bool is_packed = false;  // one transform follows another, with no gap
  Traffic traffic;

  [[nodiscard]] bool is_paired() const {
    return input.step == Step::paired || output.step == Step::paired;
  }
};

// The passes into which lower_axis.cpp would split a task's one axis.
class AxisPasses {
 public:
  AxisPasses(const Task& task, const DeviceDescription& device);

  // Threads run along a transform if nothing else lies closer together in memory.
  [[nodiscard]] Order input_order() const { return input_order_; }
  [[nodiscard]] Order output_order() const { return output_order_; }

  // Pass i of a split into `lengths`, for so many members of the batch at a time.
  [[nodiscard]] PassRequest request(std::span<const std::int64_t> lengths, std::size_t i,
                                    std::int64_t members) const;

 private:
  [[nodiscard]] PassRequest whole(std::int64_t members) const;

  const Task& task_;
  Dimension batch_;  // its first loop
  Order input_order_;
  Order output_order_;
  bool works_in_source_;
  bool fits_l2_;
};

}  // namespace kilnfft::detail
