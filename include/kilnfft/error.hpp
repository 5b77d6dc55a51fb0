// How kilnFFT reports failure.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace kilnfft {

enum class ErrorCode : std::uint8_t {
  invalid_problem,     // the Problem cannot be transformed as described
  invalid_argument,    // a pointer or workspace does not suit the plan
  invalid_cost_table,  // it is unreadable, damaged, or made for another card
  no_device,           // no GPU, or no driver for it
  unsupported_device,  // the library was not built for this GPU
  out_of_memory,       // on the GPU
  device_failure,      // any other CUDA error
};

// what() names the cause.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace kilnfft
