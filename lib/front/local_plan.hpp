// A request made ready on one GPU: a native plan for each direction and placement that it can have.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lib/device.hpp"
#include "lib/front/request.hpp"

namespace kilnfft::front {

class LocalPlan {
 public:
  LocalPlan(const Request& request, double scale, detail::Device& device);

  // What a LocalPlan would need, found without touching the GPU.
  static std::size_t estimate_work_bytes(const Request& request,
                                         const detail::DeviceDescription& device);

  [[nodiscard]] std::size_t work_bytes() const { return work_bytes_; }
  [[nodiscard]] std::string describe() const;

  void execute(Kind kind, const void* input, void* output, void* work, Stream stream) const;

 private:
  std::vector<Plan> plans_;
  std::string refusals_[2];  // by Placement: why the layout cannot have it
  std::size_t work_bytes_ = 0;
};

}  // namespace kilnfft::front
