#include "tests/emulator/grid.hpp"

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <numeric>
#include <random>
#include <span>
#include <utility>
#include <vector>

namespace emulator {

Thread running;

namespace {

using boost::context::fiber;

constexpr std::size_t most_threads = 1024;
constexpr std::byte poison{0xff};  // a NaN in either precision

#ifdef __SANITIZE_ADDRESS__
constexpr std::size_t shared_guard_bytes = 0;  // the sanitizer sees reads as well
#else
constexpr std::size_t shared_guard_bytes = 16 << 10;
#endif

// Hands a thread the same stack for every block. Its odd size spreads the stacks over the cache.
struct StackOf {
  static constexpr std::size_t bytes = (128 << 10) + 576;

  std::uint32_t thread;

  [[nodiscard]] boost::context::stack_context allocate() const {
    static const auto stacks = std::make_unique_for_overwrite<std::byte[]>(most_threads * bytes);
    return {.size = bytes, .sp = &stacks[thread * bytes] + bytes};
  }
  static void deallocate(boost::context::stack_context& /*stack*/) {}
};

struct Launch {
  const Allocations* allocations = nullptr;
  fiber scheduler;
  std::string first_fault;
};

Launch launch;

std::vector<std::uint32_t> shuffled_indices(std::uint32_t count, std::minstd_rand& random) {
  std::vector<std::uint32_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  std::ranges::shuffle(indices, random);
  return indices;
}

// Each thread runs alone up to the next barrier, so one that is missing shows as a wrong result.
void run_block(int threads, const std::function<void()>& kernel, std::minstd_rand& random) {
  std::vector<fiber> fibers;
  fibers.reserve(threads);
  for (std::uint32_t thread = 0; std::cmp_less(thread, threads); ++thread) {
    fibers.emplace_back(std::allocator_arg, StackOf{thread}, [&kernel](fiber&& scheduler) {
      launch.scheduler = std::move(scheduler);
      kernel();
      return std::move(launch.scheduler);
    });
  }
  for (int waiting = threads; waiting > 0;) {
    waiting = 0;
    for (const std::uint32_t thread : shuffled_indices(threads, random)) {
      if (!fibers[thread]) continue;
      running.thread = thread;
      fibers[thread] = std::move(fibers[thread]).resume();
      if (fibers[thread]) ++waiting;
    }
    if (waiting > 0 && waiting < threads) fault("only some threads reached a barrier");
  }
}

}  // namespace

bool contains(const Allocations& allocations, const void* address, std::size_t bytes) {
  const auto start = reinterpret_cast<std::uintptr_t>(address);
  const auto after = allocations.upper_bound(start);
  return after != allocations.begin() &&
         start + bytes <= std::prev(after)->first + std::prev(after)->second;
}

std::string run_grid(const kilnfft::detail::Grid& grid, const Allocations& allocations,
                     const std::function<void()>& kernel) {
  static std::minstd_rand random;  // NOLINT(cert-msc51-cpp): a failure must repeat
  std::vector<std::byte> shared(grid.shared_bytes + shared_guard_bytes, poison);
  launch.allocations = &allocations;
  launch.first_fault.clear();
  for (const std::uint32_t block : shuffled_indices(grid.blocks, random)) {
    std::fill_n(shared.begin(), grid.shared_bytes, poison);
    running = {.block = block, .shared = shared.data()};
    run_block(grid.threads, kernel, random);
    if (!launch.first_fault.empty()) break;
  }
  const auto guard = std::span(shared).subspan(grid.shared_bytes);
  if (std::ranges::count(guard, poison) != std::ssize(guard)) {
    fault("a write went past the end of shared memory");
  }
  running = {};
  launch.allocations = nullptr;
  return launch.first_fault;
}

void barrier() {
  fiber scheduler = std::move(launch.scheduler).resume();
  launch.scheduler = std::move(scheduler);
}

void fault(const char* what) {
  if (!launch.first_fault.empty()) return;
  launch.first_fault = std::string(what) + " (block " + std::to_string(running.block) +
                       ", thread " + std::to_string(running.thread) + ")";
}

bool check_access(const void* address, std::size_t bytes) {
  if ((reinterpret_cast<std::uintptr_t>(address) & (bytes - 1)) != 0) {
    fault("an access to global memory is misaligned");
    return false;
  }
  if (!contains(*launch.allocations, address, bytes)) {
    fault("an access to global memory is outside every allocation");
    return false;
  }
  return true;
}

}  // namespace emulator
