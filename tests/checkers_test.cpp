// The emulator and the verifier must themselves be able to fail.
#include "tests/emulator/grid.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/testbed.hpp"

namespace {

using namespace kilnfft;

std::string fault_of(const std::function<void()>& kernel,
                     const emulator::Allocations& memory = {}) {
  return emulator::run_grid({.blocks = 2, .threads = 64, .shared_bytes = 64}, memory, kernel);
}

using Sabotage = std::function<void(std::byte* input, std::byte* output, Workspace workspace)>;

std::string fault_after(const Sabotage& sabotage) {
  const Problem problem = parse_problem("64@1:2 batch=64@64:128");
  const Plan plan(problem);
  const auto run = [&](const std::byte* input, std::byte* output, Workspace workspace) {
    plan.execute(input, output);
    sabotage(const_cast<std::byte*>(input), output, workspace);
  };
  return support::verify(problem, support::Subject{16, run}).fault;
}

void clear(void* address, std::size_t bytes) {
  support::test_device().fill(address, std::byte{0}, bytes, nullptr);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(checkers)

BOOST_AUTO_TEST_CASE(the_emulator_shows_a_missing_barrier) {
  for (const bool has_barrier : {false, true}) {
    int stale_reads = 0;
    const std::string fault = fault_of([&] {
      const std::uint32_t thread = emulator::running.thread;
      emulator::running.shared[thread] = std::byte{1};
      if (has_barrier) emulator::barrier();
      if (emulator::running.shared[(thread + 63) % 64] != std::byte{1}) ++stale_reads;
    });
    BOOST_TEST(fault == "");
    BOOST_TEST((stale_reads == 0) == has_barrier);
  }
}

BOOST_AUTO_TEST_CASE(the_emulator_reports_bad_accesses_and_barriers) {
  alignas(16) static std::byte global[32];
  const emulator::Allocations memory{{reinterpret_cast<std::uintptr_t>(global), 16}};
  const auto fault_reading = [&](int offset) {
    return fault_of([&] { emulator::check_access(global + offset, 8); }, memory);
  };
  BOOST_TEST(fault_reading(8) == "");
  BOOST_TEST(fault_reading(4).starts_with("an access to global memory is misaligned"));
  BOOST_TEST(fault_reading(16).starts_with("an access to global memory is outside"));
  BOOST_TEST(fault_of([] {
               if (emulator::running.thread < 32) emulator::barrier();
             }).starts_with("only some threads"));
}

BOOST_AUTO_TEST_CASE(the_verifier_finds_each_kind_of_fault) {
  BOOST_TEST(fault_after([](auto, auto, auto) {}) == "");
  BOOST_TEST(fault_after([](auto x, auto, auto) { clear(x + 8, 8); }) == "the input was written");
  BOOST_TEST(
      fault_after([](auto, auto y, auto) { clear(y + 8, 1); }).starts_with("a gap or guard"));
  BOOST_TEST(
      fault_after([](auto, auto y, auto) { clear(y - 1, 1); }).starts_with("a gap or guard"));
  BOOST_TEST(fault_after([](auto, auto y, auto) { clear(y, 2); }).starts_with("error "));
  BOOST_TEST(fault_after([](auto, auto, Workspace w) {
               if (w.data) clear(static_cast<std::byte*>(w.data) + w.bytes, 1);
             }) == "a guard of the workspace was written");
  BOOST_TEST(fault_after([](auto, auto y, Workspace w) {
               if (!w.data) clear(y, 4);
             }) == "a second run gave other bits");
}

BOOST_AUTO_TEST_SUITE_END()
