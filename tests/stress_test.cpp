// Many threads at once, and many plans in turn.
#include <cuda_runtime_api.h>
#include <malloc.h>

#include <future>
#include <latch>

#include "lib/gpu/registry.hpp"
#include "perf/workloads/mixed_problems.hpp"
#include "tests/emulator/emulated_device.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/testbed.hpp"

namespace {

using namespace kilnfft;
using Image = support::GuardedBuffer::Image;

Image result_of(const Plan& plan, Stream stream) {
  const support::Stand stand(plan.problem());
  const auto run = [&](const std::byte* input, std::byte* output, Workspace /*none*/) {
    plan.execute(input, output, stream);
    support::test_device().synchronise(stream);
  };
  return stand.run({0, run}, stand.input.random_image(1));
}

std::int64_t device_bytes_in_use() {
  support::test_device().caches().empty();
  if (const auto* emulated = dynamic_cast<emulator::EmulatedDevice*>(&support::test_device())) {
    return static_cast<std::int64_t>(emulated->allocated_bytes());
  }
  std::size_t free = 0;
  std::size_t total = 0;
  BOOST_REQUIRE(cudaMemGetInfo(&free, &total) == cudaSuccess);
  return static_cast<std::int64_t>(total - free);
}

std::int64_t host_bytes_in_use() {
  const auto heap = mallinfo2();
  return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(stress)

// The threads make the process's first plans, and the reference comes after them.
BOOST_AUTO_TEST_CASE(sixteen_threads_plan_run_and_destroy_at_once) {
  constexpr int threads = 16;
  const auto all = workloads::mixed_problems(24, support::is_emulated() ? 1 << 15 : 1 << 22, 1);
  std::vector<std::promise<Plan>> promised(threads);
  std::vector<std::shared_future<Plan>> shared(threads);
  std::ranges::transform(promised, shared.begin(),
                         [](auto& each) { return each.get_future().share(); });
  std::latch ready(threads);

  // Each has copies of the shared plans, so that any of them may destroy the last.
  const auto work = [&](int thread, const std::vector<std::shared_future<Plan>>& plans) {
    const detail::OwnedStream stream = support::test_device().create_stream();
    ready.arrive_and_wait();
    promised[thread].set_value(Plan(all[thread].problem));
    std::vector<Image> results(all.size());
    for (std::size_t turn = 0; turn < all.size(); ++turn) {
      const std::size_t i = (turn + thread / 4) % all.size();
      results[i] = result_of(i < threads && thread % 2 == 0 ? plans[i].get() : Plan(all[i].problem),
                             stream.get());
    }
    return results;
  };
  std::vector<std::future<std::vector<Image>>> running(threads);
  for (int thread = 0; thread < threads; ++thread)
    running[thread] = std::async(std::launch::async, work, thread, shared);
  shared.clear();

  const std::vector<Image> first = running[0].get();
  for (auto& other : running | std::views::drop(1)) BOOST_TEST((other.get() == first));
  for (std::size_t i = 0; i < all.size(); ++i) {
    BOOST_TEST((result_of(Plan(all[i].problem), nullptr) == first[i]), to_string(all[i].problem));
    support::check_right(all[i].problem);
  }
}

BOOST_AUTO_TEST_CASE(ten_thousand_plans_leak_nothing) {
  constexpr int count = 10'000;
  const auto make_plans = [](int step) {
    for (int n = 1; n <= count; n += step) {
      Plan{Problem::packed({n}, 1 + n % 7, support::precisions[n / 4 % 2],
                           static_cast<Kind>(n % 4))};
    }
  };
  // What is loaded or cached once is no leak.
  for (const detail::KernelSpec& kernel : detail::registry())
    support::test_device().prepare(kernel);
  make_plans(37);
  const std::int64_t on_device = device_bytes_in_use();
  const std::int64_t on_host = host_bytes_in_use();
  make_plans(1);
  BOOST_TEST(device_bytes_in_use() <= on_device);
  // The smallest block that could leak with each plan takes twice as much.
  BOOST_TEST(host_bytes_in_use() - on_host < 16 * count);
}

BOOST_AUTO_TEST_SUITE_END()
