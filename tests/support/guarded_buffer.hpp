// One side of a problem on the test device, with NaNs in its gaps and on both sides of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kilnfft/problem.hpp"
#include "lib/device.hpp"
#include "tests/support/oracle.hpp"

namespace support {

class GuardedBuffer {
 public:
  enum class Side : std::uint8_t { input, output };
  using Image = std::vector<std::byte>;  // the whole allocation, on the host

  // `shift` moves the data that many bytes past a well-aligned address.
  GuardedBuffer(const kilnfft::Problem& problem, Side side, std::int64_t shift = 0);

  [[nodiscard]] std::byte* data() const { return memory_.get() + origin_; }
  [[nodiscard]] std::size_t element_count() const { return places_.size(); }

  [[nodiscard]] Image blank_image() const;
  [[nodiscard]] Image random_image(std::uint64_t seed) const;
  // The elements in exact_transform's order.
  [[nodiscard]] std::vector<Exact> elements(const Image& image) const;
  [[nodiscard]] bool is_blank_outside_elements(Image image) const;

  void write(const Image& image) const;
  [[nodiscard]] Image read() const;

 private:
  kilnfft::Precision precision_;
  std::int64_t origin_ = 0;
  std::size_t bytes_ = 0;
  std::vector<std::int64_t> places_;  // of the elements in an image
  kilnfft::detail::DeviceMemory memory_;
};

}  // namespace support
