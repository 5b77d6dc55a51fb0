// A request on one GPU: a lazy native plan for each direction and placement that it can have.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lib/front/request.hpp"
#include "lib/gpu/device.hpp"

namespace kilnfft::front {

class LocalPlan {
 public:
  // It only chooses, and leaves the GPU alone.
  LocalPlan(const Request& request, double scale, detail::Device& device,
            bool may_use_work_area = true);

  // Loads and builds now, if it is already clear what will be needed.
  void prepare() const;

  [[nodiscard]] detail::Device& device() const { return device_; }
  [[nodiscard]] std::size_t work_bytes() const { return work_bytes_; }
  [[nodiscard]] std::string describe() const;

  // Others may be using the work area.
  void execute(Kind kind, const void* input, void* output, void* work, Stream stream) const;

 private:
  detail::Device& device_;
  std::vector<Plan> plans_;
  std::string refusals_[2];  // by Placement: why the layout cannot have it
  std::size_t work_bytes_ = 0;
};

}  // namespace kilnfft::front
