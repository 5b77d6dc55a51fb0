// One stream's runs of a problem, among others that run at the same time.
#pragma once

#include <cstdint>
#include <functional>

#include "perf/workloads/buffers.hpp"
#include "tests/support/testbed.hpp"
#include "tests/support/verify.hpp"

namespace support {

class Lane {
 public:
  using Transform = std::function<void(const std::byte*, std::byte*, kilnfft::Stream)>;

  // No stride may be negative. Each seed gives another input. The transform is run alone first, for
  // the bits to expect.
  Lane(const kilnfft::Problem& problem, std::uint64_t seed, const Transform& transform)
      : stand_(problem),
        bytes_(workloads::output_buffer(problem).end),
        signal_(stand_.input.random_image(seed)) {
    stand_.input.write(signal_);
    stand_.output.write(stand_.is_in_place ? signal_ : stand_.output.blank_image());
    enqueue(transform);
    expected_ = result();
    stand_.output.write(stand_.is_in_place ? signal_ : stand_.output.blank_image());
  }

  [[nodiscard]] kilnfft::Stream stream() const { return stream_.get(); }

  void enqueue(const Transform& transform) const {
    std::byte* const output = stand_.output.data();
    if (stand_.is_in_place) test_device().copy(output, stand_.input.data(), bytes_, stream());
    transform(stand_.is_in_place ? output : stand_.input.data(), output, stream());
  }

  // Waits for the stream.
  [[nodiscard]] bool is_right() const { return result() == expected_; }

 private:
  [[nodiscard]] GuardedBuffer::Image result() const {
    test_device().synchronise(stream());
    return stand_.output.read();
  }

  Stand stand_;
  std::size_t bytes_;
  GuardedBuffer::Image signal_;
  GuardedBuffer::Image expected_;
  kilnfft::detail::OwnedStream stream_ = test_device().create_stream();
};

}  // namespace support
