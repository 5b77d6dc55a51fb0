// What plans share with earlier ones, and how much is kept for later ones.
#include <tuple>

#include "genfft/reference_card.hpp"
#include "lib/plan/plan_cache.hpp"
#include "tests/emulator/emulated_device.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/lane.hpp"

namespace {

using namespace kilnfft;

class CountingDevice final : public emulator::EmulatedDevice {
 public:
  CountingDevice() : EmulatedDevice(genfft::h200()) {}

  DeviceMemory allocate_if_free(std::size_t bytes, std::optional<Stream> order) override {
    ++allocations;
    return EmulatedDevice::allocate_if_free(bytes, order);
  }

  int allocations = 0;
};

struct OnEmulator {
  CountingDevice device;
  support::DeviceOverride in_use{device};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(caching, OnEmulator)

BOOST_AUTO_TEST_CASE(a_plan_that_is_made_again_or_for_another_batch_builds_nothing) {
  for (const char* text : {"1024 batch=5000", "r2c 48000", "f64 16411"}) Plan{parse_problem(text)};
  device.allocations = 0;
  for (const char* text : {"1024 batch=5000", "r2c 48000", "f64 16411",
                           "inv 1024 batch=5001 norm=ortho", "inv f64 16411 in-place"}) {
    std::ignore = Plan{parse_problem(text)};
    BOOST_TEST(device.allocations == 0, text);
  }
}

BOOST_AUTO_TEST_CASE(plans_that_live_together_each_find_their_own_tables) {
  std::vector<Plan> alive;
  for (const char* text :
       {"257", "f64 257", "r2c 514", "r2c f64 514", "16x16", "256", "f64 256", "f16 256"})
    support::check_right(alive.emplace_back(parse_problem(text)).problem());
}

BOOST_AUTO_TEST_CASE(making_and_destroying_plans_waits_for_no_work) {
  const detail::OwnedStream other = device.create_stream();
  const detail::OwnedEvent done = device.create_event();
  const support::Stand stand(parse_problem("16411"));
  const detail::DeviceMemory unrelated = device.allocate(8);
  device.fill(unrelated.get(), std::byte{0}, 8, other.get());
  device.record(done.get(), other.get());
  for (const char* text : {"1000", "r2c 16000", "16411"})
    Plan(parse_problem(text)).execute(stand.input.data(), stand.output.data(), other.get());
  BOOST_TEST(!device.has_happened(done.get()));
}

BOOST_AUTO_TEST_CASE(idle_tables_give_way_to_any_allocation_and_live_ones_stay) {
  const Problem kept = parse_problem("1009 batch=5");
  const support::Subject subject = support::subject_of(kept);
  device.caches().empty();
  const std::size_t live = device.allocated_bytes();
  std::ignore = Plan{parse_problem("16411")};
  BOOST_TEST_REQUIRE(device.allocated_bytes() > live);
  device.limit_memory(live + (2 << 20));
  BOOST_TEST(device.allocate(2 << 20) != nullptr);
  support::check_right(kept, subject);
}

BOOST_AUTO_TEST_CASE(less_is_kept_when_memory_is_short) {
  constexpr std::size_t all = 32 << 20;
  device.limit_memory(all);
  for (std::int64_t n = 40001; n < 40081; n += 2) {
    std::ignore = Plan{Problem::packed({n})};
    BOOST_TEST(device.allocated_bytes() < all / 2);
  }
  BOOST_TEST(device.allocated_bytes() > 0U);
}

BOOST_AUTO_TEST_CASE(only_so_many_plans_are_kept) {
  const auto first = [] { return &Plan(parse_problem("64")).problem(); };
  const Plan held(parse_problem("64"));
  BOOST_TEST(first() == &held.problem());
  for (std::int64_t batch = 0; batch < std::int64_t{detail::PlanCache::most_plans}; ++batch)
    std::ignore = Plan{Problem::packed({8}, batch)};
  BOOST_TEST(first() != &held.problem());
}

BOOST_AUTO_TEST_SUITE_END()
