// Native plans among streams and graphs. On the emulator, any access out of order is a fault.
#include <deque>

#include "genfft/reference_card.hpp"
#include "lib/gpu/workspace_pool.hpp"
#include "tests/emulator/cards.hpp"
#include "tests/emulator/emulated_device.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/lane.hpp"

namespace {

using namespace kilnfft;
using support::Lane;

Lane::Transform by(const Plan& plan) {
  return [plan](const std::byte* x, std::byte* y, Stream stream) { plan.execute(x, y, stream); };
}

// With counters, a ring, scratch and a stash.
constexpr const char* problems[] = {"65536 batch=12", "65536 batch=12 in-place", "16411 batch=2",
                                    "c2r f16 20x18x14"};

void check_streams(const char* text) {
  const Plan plan(parse_problem(text));
  std::deque<Lane> lanes;
  for (int seed = 0; seed < 3; ++seed) lanes.emplace_back(plan.problem(), seed, by(plan));
  for (const int turn : {0, 1, 2, 1, 0}) lanes[turn].enqueue(by(plan));
  for (const Lane& lane : lanes) BOOST_TEST(lane.is_right(), text);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(sharing)

BOOST_AUTO_TEST_CASE(streams_borrow_workspace_and_counters_apart) {
  for (const char* text : problems) check_streams(text);
}

BOOST_AUTO_TEST_CASE(a_graph_outlives_its_plan_and_runs_beside_others) {
  for (const char* text : problems) {
    const Problem problem = parse_problem(text);
    std::deque<Lane> lanes;
    for (int seed = 0; seed < 3; ++seed) lanes.emplace_back(problem, seed, by(Plan(problem)));
    std::vector<support::Replay> graphs;
    for (const int i : {0, 1}) {
      support::test_device().caches().empty();
      graphs.push_back(
          support::capture(lanes[i].stream(), [&] { lanes[i].enqueue(by(Plan(problem))); }));
    }
    support::test_device().caches().empty();
    const Plan in_their_place(parse_problem("inv 16417"));

    for (const int i : {0, 1}) graphs[i](lanes[i].stream());
    lanes[2].enqueue(by(Plan(problem)));
    graphs.clear();
    for (const Lane& lane : lanes) BOOST_TEST(lane.is_right(), text);
  }
}

BOOST_AUTO_TEST_CASE(a_graph_takes_one_workspace_for_a_stream_and_gives_all_back) {
  emulator::EmulatedDevice device(genfft::h200());
  const support::DeviceOverride in_use(device);
  const Problem problem = parse_problem("16411");
  const Lane lane(problem, 1, by(Plan(problem)));
  const auto bytes_in_use = [&] {
    device.caches().empty();
    return device.allocated_bytes();
  };
  const auto bytes_with_graph = [&](int runs) {
    const auto graph = device.capture(lane.stream(), [&] {
      for (int run = 0; run < runs; ++run) lane.enqueue(by(Plan(problem)));
    });
    return bytes_in_use();
  };
  const std::size_t before = bytes_in_use();
  BOOST_TEST(bytes_with_graph(1) > before);
  BOOST_TEST(bytes_with_graph(1) == bytes_with_graph(5));
  BOOST_TEST(bytes_in_use() == before);
}

// The counters of a fused launch are not in the workspace, so nothing there can make a block wait.
BOOST_AUTO_TEST_CASE(counters_take_no_workspace) {
  const Plan plan(parse_problem("262144 batch=256"));
  BOOST_TEST_REQUIRE(plan.describe().find("fused") != std::string::npos);
  BOOST_TEST(plan.workspace_bytes() == 0U);
}

BOOST_AUTO_TEST_CASE(a_stream_too_narrow_for_clusters_gets_other_launches) {
  // With little L2, no other way comes near a cluster.
  detail::DeviceDescription card = genfft::h200();
  card.l2_bytes = 1 << 20;
  emulator::EmulatedDevice device(card);
  const support::DeviceOverride in_use(device);
  const detail::OwnedStream narrow = device.create_narrow_stream();
  for (const char* text : {"30720 batch=40", "inv 30720 batch=40 in-place"}) {
    const Plan plan(parse_problem(text));
    BOOST_TEST_REQUIRE(plan.describe().find("cluster") != std::string::npos);
    const auto run = [&](const std::byte* input, std::byte* output, Workspace workspace) {
      plan.execute(input, output, workspace, narrow.get());
      device.synchronise(narrow.get());
    };
    support::check_right(plan.problem(), support::Subject{plan.workspace_bytes(), run});
  }
}

BOOST_AUTO_TEST_CASE(ever_larger_workspaces_leave_little_behind_with_pools_or_without) {
  for (const char* name : {"h200", "no-pools"}) {
    emulator::EmulatedDevice device(emulator::card(name));
    auto& pool = device.caches().get<detail::WorkspacePool>();
    for (std::size_t bytes = 10 << 20; bytes <= detail::most_idle_bytes; bytes += bytes / 3) {
      BOOST_TEST(pool.borrow(bytes, nullptr) != nullptr);
      BOOST_TEST(device.allocated_bytes() <= detail::most_idle_bytes, name);
    }
    // The next block fits only if the idle ones give way.
    device.limit_memory(detail::most_idle_bytes + (8 << 20));
    BOOST_TEST(pool.borrow(detail::most_idle_bytes + 1, nullptr) != nullptr);
    BOOST_TEST((device.allocated_bytes() > 0) == device.description().lacks_pools);
  }
}

BOOST_AUTO_TEST_CASE(ever_larger_workspaces_in_a_graph_take_twice_the_largest) {
  emulator::EmulatedDevice device(genfft::h200());
  constexpr std::size_t largest = 16 << 20;
  const auto graph = device.capture(nullptr, [&] {
    for (std::size_t bytes = largest / 16; bytes <= largest; bytes += largest / 16)
      device.caches().get<detail::WorkspacePool>().borrow(bytes, nullptr);
  });
  BOOST_TEST(device.allocated_bytes() < 2 * largest);
}

BOOST_AUTO_TEST_CASE(many_busy_streams_wait_for_each_others_workspace_rather_than_take_more) {
  emulator::EmulatedDevice device(genfft::h200());
  for (int turn = 0; turn < 6; ++turn) {
    const detail::OwnedStream stream = device.create_stream();
    const detail::Loan loan =
        device.caches().get<detail::WorkspacePool>().borrow(100 << 20, stream.get());
    device.fill(loan.get(), std::byte{0}, 16, stream.get());
  }
  BOOST_TEST(device.allocated_bytes() == detail::most_idle_bytes);
}

BOOST_AUTO_TEST_CASE(streams_that_come_and_go_own_only_so_much_and_never_share_it) {
  emulator::EmulatedDevice device(genfft::h200());
  auto& pool = device.caches().get<detail::WorkspacePool>();
  for (int turn = 0; turn < 60; ++turn) {
    const detail::OwnedStream stream = device.create_stream();
    for (int run = 0; run < 3; ++run)
      device.fill(pool.borrow(8 << 20, stream.get()).get(), std::byte{0}, 16, stream.get());
  }
  BOOST_TEST(device.allocated_bytes() <= detail::most_idle_bytes);
}

BOOST_AUTO_TEST_SUITE_END()
