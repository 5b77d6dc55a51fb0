// The seam's other side: runs the generated kernels on the host, posing as any GPU. A test tool.
#pragma once

#include <set>

#include "lib/device.hpp"
#include "tests/emulator/grid.hpp"

namespace emulator {

// Work is done by the time that its call returns. New memory is full of NaNs. Each device has its
// own memory, streams and events, and refuses another's.
class EmulatedDevice : public kilnfft::detail::Device {
 public:
  using DeviceMemory = kilnfft::detail::DeviceMemory;
  using Stream = kilnfft::Stream;

  explicit EmulatedDevice(kilnfft::detail::DeviceDescription card);

  [[nodiscard]] const kilnfft::detail::DeviceDescription& description() const override;
  DeviceMemory allocate(std::size_t bytes) override;
  DeviceMemory allocate_on(Stream stream, std::size_t bytes) override;
  [[nodiscard]] bool can_access(const void* address, Stream stream) const override;
  void copy(void* target, const void* source, std::size_t bytes, Stream stream) override;
  void copy_rows(kilnfft::detail::PitchedMemory target, kilnfft::detail::PitchedMemory source,
                 std::size_t width, std::size_t rows, Stream stream) override;
  void connect(const Device& /*peer*/) override {}
  void fill(void* target, std::byte value, std::size_t bytes, Stream stream) override;
  void prepare(const kilnfft::detail::KernelSpec& kernel) override;
  void launch(const kilnfft::detail::Grid& grid, const void* arguments, Stream stream) override;
  kilnfft::detail::OwnedStream create_stream() override;
  void synchronise(Stream stream) override;
  kilnfft::detail::OwnedEvent create_event() override;
  void record(kilnfft::detail::Event event, Stream stream) override;
  void await(kilnfft::detail::Event event, Stream stream) override;

  [[nodiscard]] std::size_t allocated_bytes() const;
  void limit_memory(std::size_t bytes) { memory_bytes_ = bytes; }

 private:
  void check_own(const void* stream_or_event) const;

  kilnfft::detail::DeviceDescription card_;
  Allocations allocations_;
  std::size_t memory_bytes_ = std::size_t{8} << 30;
  std::size_t allocated_bytes_ = 0;
  std::set<const kilnfft::detail::KernelSpec*> prepared_;
};

}  // namespace emulator
