// A request on one GPU: a lazy native plan for each direction and placement that it can have.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lib/front/request.hpp"
#include "lib/gpu/workspace_pool.hpp"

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
  void execute(Kind kind, const void* input, void* output, void* work, Stream stream);

 private:
  detail::Loan memory_for(Workspace area, Stream stream);

  detail::Device& device_;
  std::vector<Plan> plans_;
  std::string refusals_[2];  // by Placement: why the layout cannot have it
  std::size_t work_bytes_ = 0;
  Stream last_stream_ = nullptr;
  std::uint64_t runs_on_stream_ = 0;  // in a row
};

}  // namespace kilnfft::front
