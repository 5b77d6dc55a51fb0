// Programs that are right with cuFFT because it needs no work area, and so share ours.
#include <deque>
#include <future>
#include <random>

#include "genfft/reference_card.hpp"
#include "perf/workloads/through_cufft.hpp"
#include "tests/emulator/emulated_device.hpp"
#include "tests/front/checks.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/lane.hpp"

namespace {

using namespace kilnfft;
using support::as;
using support::Lane;

// Boost.Test's assertions are not for other threads.
void require(cufftResult result) {
  if (result != CUFFT_SUCCESS)
    throw std::runtime_error("the front returned " + std::to_string(result));
}

class Handle : public workloads::CufftHandle {
 public:
  explicit Handle(const Problem& problem, bool allocates = true)
      : direction_(workloads::cufft_direction(problem)) {
    require(cufftSetAutoAllocation(get(), allocates ? 1 : 0));
    require(make_plan(problem, &work_bytes));
  }

  // A stream is set for the call that follows, so a handle's threads must take turns at the two.
  [[nodiscard]] Lane::Transform transform() {
    return [this](const std::byte* input, std::byte* output, Stream stream) {
      const std::scoped_lock lock(mutex_);
      require(cufftSetStream(get(), stream));
      require(cufftXtExec(get(), as(input), output, direction_));
    };
  }

  std::size_t work_bytes = 0;

 private:
  int direction_;
  std::mutex mutex_;
};

// Lanes take the handles in turn, and each thread has every so many lanes.
void check_at_once(const Problem& problem, std::span<Handle* const> handles, int streams,
                   int threads) {
  const int runs = support::is_emulated() ? 1 : 20;
  const auto transform = [&](int lane) { return handles[lane % handles.size()]->transform(); };
  std::deque<Lane> lanes;
  for (int lane = 0; lane < streams; ++lane) lanes.emplace_back(problem, lane, transform(lane));
  const auto work = [&](int thread) {
    for (int run = 0; run < runs; ++run) {
      for (int lane = thread; lane < streams; lane += threads) lanes[lane].enqueue(transform(lane));
    }
  };
  std::vector<std::future<void>> running(threads);
  for (int thread = 0; thread < threads; ++thread)
    running[thread] = std::async(std::launch::async, work, thread);
  for (auto& each : running) each.get();
  for (const Lane& lane : lanes) BOOST_TEST(lane.is_right(), to_string(problem));
}

Problem random_shape(std::mt19937& random) {
  const auto between = [&](int least, int most) {
    return std::uniform_int_distribution(least, most)(random);
  };
  const int most_bits = support::is_emulated() ? 16 : 21;
  const int rank = between(1, 3);
  const int bits = between(most_bits - 6, most_bits);
  std::vector<std::int64_t> lengths(rank, 1 << bits / rank);
  for (std::int64_t& length : lengths)
    length -= between(0, 1) * between(0, static_cast<int>(length / 2));
  return Problem::packed(lengths, between(1, 1 << (most_bits - bits)),
                         static_cast<Precision>(between(0, 3)), static_cast<Kind>(between(0, 3)),
                         static_cast<Placement>(between(0, 1)));
}

const Problem& with_work_area() {
  static const Problem problem = parse_problem("16411 batch=3");
  return problem;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(shared_work_areas, support::OnTestDevice)

BOOST_AUTO_TEST_CASE(random_shapes_through_one_handle_on_2_to_8_streams_and_threads) {
  std::mt19937 random(1);
  int with_work = 0;
  for (int turn = 0; turn < 42; ++turn) {
    const Problem problem = random_shape(random);
    Handle handle(problem);
    const int streams = 2 + turn % 7;
    check_at_once(problem, std::array{&handle}, streams, turn % 2 == 0 ? streams : 1);
    with_work += handle.work_bytes > 0 ? 1 : 0;
  }
  BOOST_TEST(with_work >= 10);
}

BOOST_AUTO_TEST_CASE(handles_whose_work_areas_overlap) {
  Handle first(with_work_area(), false);
  Handle second(with_work_area(), false);
  Handle third(with_work_area(), false);
  const detail::DeviceMemory area = support::test_device().allocate(2 * first.work_bytes);
  REQUIRE_SUCCESS(cufftSetWorkArea(first.get(), area.get()));
  REQUIRE_SUCCESS(cufftSetWorkArea(second.get(), area.get() + first.work_bytes / 2));
  REQUIRE_SUCCESS(cufftSetWorkArea(third.get(), area.get() + first.work_bytes));
  for (const int threads : {1, 6})
    check_at_once(with_work_area(), std::array{&first, &second, &third}, 6, threads);
}

BOOST_AUTO_TEST_CASE(graphs_of_one_handle_run_beside_it_and_after_it) {
  std::deque<Lane> lanes;
  std::vector<support::Replay> graphs;
  const auto replay = [&] {
    for (const int i : {0, 1}) graphs[i](lanes[i].stream());
  };
  {
    Handle handle(with_work_area());
    for (int seed = 0; seed < 3; ++seed)
      lanes.emplace_back(with_work_area(), seed, handle.transform());
    for (const int i : {0, 1})
      graphs.push_back(
          support::capture(lanes[i].stream(), [&] { lanes[i].enqueue(handle.transform()); }));
    replay();
    lanes[2].enqueue(handle.transform());
  }
  for (const Lane& lane : lanes) BOOST_TEST(lane.is_right());
  support::test_device().caches().empty();
  replay();
  for (const Lane& lane : lanes) BOOST_TEST(lane.is_right());
}

BOOST_AUTO_TEST_CASE(executions_with_areas_of_their_own_wait_for_no_other) {
  emulator::EmulatedDevice device(genfft::h200());
  const support::DeviceOverride in_use(device);
  Handle handle(with_work_area(), false);
  const detail::DeviceMemory areas = device.allocate(2 * handle.work_bytes);
  const auto with_area = [&](int i) {
    REQUIRE_SUCCESS(cufftSetWorkArea(handle.get(), areas.get() + i * handle.work_bytes));
    return handle.transform();
  };
  const Lane first(with_work_area(), 1, with_area(0));
  const Lane second(with_work_area(), 2, with_area(1));
  const detail::OwnedEvent first_done = device.create_event();
  first.enqueue(with_area(0));
  device.record(first_done.get(), first.stream());
  second.enqueue(with_area(1));
  device.synchronise(second.stream());
  BOOST_TEST(!device.has_happened(first_done.get()));
}

BOOST_AUTO_TEST_CASE(a_work_area_is_free_for_any_use_once_its_handle_is_destroyed) {
  std::optional<Handle> handle(std::in_place, with_work_area(), false);
  const std::size_t bytes = handle->work_bytes;
  const detail::DeviceMemory area = support::test_device().allocate(bytes);
  REQUIRE_SUCCESS(cufftSetWorkArea(handle->get(), area.get()));
  const Lane lane(with_work_area(), 1, handle->transform());
  lane.enqueue(handle->transform());
  handle.reset();
  support::test_device().fill(area.get(), std::byte{0}, bytes, nullptr);
  BOOST_TEST(lane.is_right());
}

BOOST_AUTO_TEST_CASE(a_new_handle_may_get_the_area_of_one_whose_work_is_queued) {
  std::deque<Lane> lanes;
  for (int seed = 0; seed < 3; ++seed)
    lanes.emplace_back(with_work_area(), seed, Handle(with_work_area()).transform());
  for (const Lane& lane : lanes) lane.enqueue(Handle(with_work_area()).transform());
  for (const Lane& lane : lanes) BOOST_TEST(lane.is_right());
}

BOOST_AUTO_TEST_CASE(loops_on_one_stream_after_another_stay_apart) {
  Handle handle(with_work_area());
  std::deque<Lane> lanes;
  for (int seed = 0; seed < 3; ++seed)
    lanes.emplace_back(with_work_area(), seed, handle.transform());
  for (const int turn : {0, 1, 2, 0}) {
    for (int run = 0; run < 7; ++run) lanes[turn].enqueue(handle.transform());
  }
  for (const Lane& lane : lanes) BOOST_TEST(lane.is_right());
}

BOOST_AUTO_TEST_SUITE_END()
