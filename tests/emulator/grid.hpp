// Runs a grid on the host: one cluster of blocks at a time, a fiber for each thread, all in
// shuffled order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "lib/device.hpp"

namespace emulator {

// The global memory that a kernel may touch: sizes by address.
using Allocations = std::map<std::uintptr_t, std::size_t>;

bool contains(const Allocations& allocations, const void* address, std::size_t bytes);

// Returns the first fault, or an empty string. Only one grid may run at a time.
std::string run_grid(const kilnfft::detail::Grid& grid, const Allocations& allocations,
                     const std::function<void()>& kernel);

// The rest is for the running kernel.

struct Thread {
  std::uint32_t thread = 0;
  std::uint32_t block = 0;
  std::byte* shared = nullptr;
};

extern Thread running;

void barrier();
void cluster_barrier();
void fault(const char* what);

// From here on, shared memory counts as past its end.
void give_up_shared(const void* place, std::size_t bytes);

// Reports a fault unless the access is aligned to its size and inside one allocation.
bool check_access(const void* address, std::size_t bytes);

// Copies to the same place in the shared memory of the cluster's block `rank`, which must be
// running, and takes that many from the bytes that it awaits.
void send(std::uint32_t rank, void* place, const void* value, std::size_t bytes);
std::int64_t& awaited_bytes();

}  // namespace emulator
