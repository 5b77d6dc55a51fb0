// What only a GPU can show: many streams at once, a crowded device, and graphs.
#include <cuda_runtime_api.h>

#include "lib/gpu/workspace_pool.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/guarded_buffer.hpp"
#include "tests/support/stream_kernels.hpp"
#include "tests/support/testbed.hpp"

namespace {

using namespace kilnfft;
using support::GuardedBuffer;

void require(cudaError_t status) {
  BOOST_REQUIRE_MESSAGE(status == cudaSuccess, cudaGetErrorString(status));
}

// Fused out of place and through a ring, by fixed kernels and by interpreters, in clusters, in
// slices, and for real rows, planes and 16-bit data.
constexpr const char* problems[] = {"f32 65536 batch=64",
                                    "f32 131072 batch=48 in-place",
                                    "inv f32 30030 batch=160 in-place",
                                    "f32 32768 batch=128 in-place",
                                    "f64 48000 batch=48",
                                    "f32 40009 batch=48",
                                    "r2c 131072 batch=48",
                                    "c2r 256x256 batch=96",
                                    "f16 65536 batch=64"};

// One stream's runs of a plan, each from the same input and compared with the same result.
class Lane {
 public:
  Lane(const Problem& problem, const std::byte* input, const std::byte* expected)
      : input_(input),
        expected_(expected),
        is_in_place_(problem.placement == Placement::in_place),
        bytes_(detail::output_array(problem).span().end) {
    support::test_device().fill(differences_.get(), std::byte{0}, sizeof(unsigned), stream());
  }

  [[nodiscard]] Stream stream() const { return stream_.get(); }

  void enqueue(const Plan& plan) const {
    if (is_in_place_) {
      support::test_device().copy(output_.get(), input_, bytes_, stream());
    } else {
      support::test_device().fill(output_.get(), std::byte{0xff}, bytes_, stream());
    }
    plan.execute(is_in_place_ ? output_.get() : input_, output_.get(), stream());
    support::count_differences(output_.get(), expected_, bytes_, differences_.get(), stream());
  }

  [[nodiscard]] unsigned differences() const {
    unsigned count = 0;
    support::test_device().copy(&count, differences_.get(), sizeof count, stream());
    support::test_device().synchronise(stream());
    return count;
  }

 private:
  const std::byte* input_;
  const std::byte* expected_;
  bool is_in_place_;
  std::size_t bytes_;
  detail::OwnedStream stream_ = support::test_device().create_stream();
  detail::DeviceMemory output_ = support::test_device().allocate(bytes_);
  detail::DeviceMemory differences_ = support::test_device().allocate(sizeof(unsigned));
};

// An input and its transform, made with the GPU to itself.
struct Reference {
  explicit Reference(const char* text) : problem(parse_problem(text)) {
    input.write(input.random_image(1));
    if (problem.placement == Placement::in_place) output.write(input.random_image(1));
    Plan(problem).execute((problem.placement == Placement::in_place ? output : input).data(),
                          output.data());
    require(cudaDeviceSynchronize());
  }

  Problem problem;
  support::Stand stand{problem};
  const GuardedBuffer& input = stand.input;
  const GuardedBuffer& output = stand.output;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(streams)

BOOST_AUTO_TEST_CASE(a_thousand_runs_on_eight_streams_beside_a_hog_give_the_same_bits) {
  const int multiprocessors = support::test_device().description().multiprocessors;
  const detail::OwnedStream hogging = support::test_device().create_stream();
  for (const char* text : problems) {
    const Reference reference(text);
    const Plan plan(reference.problem);
    std::vector<Lane> lanes;
    lanes.reserve(8);
    for (int i = 0; i < 8; ++i) {
      lanes.emplace_back(reference.problem, reference.input.data(), reference.output.data());
    }
    for (int run = 0; run < 1000; ++run) {
      support::hog_gpu(3 * multiprocessors - run % 50, 1'000'000, hogging.get());
      for (const Lane& lane : lanes) lane.enqueue(plan);
    }
    for (const Lane& lane : lanes) BOOST_TEST(lane.differences() == 0U, text);
    require(cudaDeviceSynchronize());
  }
}

BOOST_AUTO_TEST_CASE(planning_and_running_inside_a_capture_replay_with_the_same_bits) {
  for (const char* text : problems) {
    const Reference reference(text);
    const Lane lane(reference.problem, reference.input.data(), reference.output.data());
    require(cudaStreamBeginCapture(lane.stream(), cudaStreamCaptureModeGlobal));
    const Plan plan(reference.problem);
    lane.enqueue(plan);
    BOOST_TEST(Plan(reference.problem).describe() == plan.describe());  // and is destroyed
    cudaGraph_t graph = nullptr;
    require(cudaStreamEndCapture(lane.stream(), &graph));
    cudaGraphExec_t replay = nullptr;
    require(cudaGraphInstantiate(&replay, graph));
    for (int run = 0; run < 1000; ++run) require(cudaGraphLaunch(replay, lane.stream()));
    BOOST_TEST(lane.differences() == 0U, text);
    require(cudaGraphExecDestroy(replay));
    require(cudaGraphDestroy(graph));
  }
}

BOOST_AUTO_TEST_CASE(no_kernel_overtakes_another_across_a_transform) {
  detail::Device& device = support::test_device();
  const detail::OwnedStream stream = device.create_stream();
  const detail::DeviceMemory memory = device.allocate(2 * sizeof(int));
  auto* const words = reinterpret_cast<int*>(memory.get());
  for (const char* text : {"1024", "r2c 48000", "10007"}) {
    const Reference reference(text);
    const Plan plan(reference.problem);
    device.fill(words, std::byte{0}, 2 * sizeof(int), stream.get());
    for (int value = 1; value <= 200; ++value) {
      support::write_after_releasing(words, value, stream.get());
      plan.execute(reference.input.data(), reference.output.data(), stream.get());
      support::read_before_waiting(words, value, words + 1, stream.get());
    }
    int stale = -1;
    device.copy(&stale, words + 1, sizeof stale, stream.get());
    device.synchronise(stream.get());
    BOOST_TEST(stale == 0, text);
  }
}

BOOST_AUTO_TEST_CASE(a_workspace_shared_by_mistake_hangs_nothing) {
  detail::Device& device = support::test_device();
  const detail::OwnedStream streams[] = {device.create_stream(), device.create_stream()};
  for (const char* text : {"512x512 batch=32 in-place", "131072 batch=48 in-place"}) {
    const Reference reference(text);
    const Plan plan(reference.problem);
    const detail::DeviceMemory memory = device.allocate(plan.workspace_bytes() + 1);
    for (int run = 0; run < 200; ++run) {
      std::byte* const data = (run % 2 == 0 ? reference.input : reference.output).data();
      plan.execute(data, data, {memory.get(), plan.workspace_bytes()}, streams[run % 2].get());
    }
    BOOST_TEST(cudaDeviceSynchronize() == cudaSuccess);
  }
}

BOOST_AUTO_TEST_CASE(plans_come_and_go_while_the_gpu_is_busy) {
  detail::Device& device = support::test_device();
  const auto make_plans = [] {
    for (const char* text : problems) Plan{parse_problem(text)};
  };
  make_plans();  // loading code may wait
  const detail::OwnedStream busy = device.create_stream();
  device.caches().empty();
  support::hog_gpu(1, 2'000'000'000, busy.get());
  make_plans();
  BOOST_TEST(cudaStreamQuery(busy.get()) == cudaErrorNotReady);
  require(cudaDeviceSynchronize());
}

BOOST_AUTO_TEST_CASE(a_graphs_executions_share_memory_only_along_one_branch) {
  auto& pool = support::test_device().caches().get<detail::WorkspacePool>();
  const Reference reference("1024");
  const Plan plan(reference.problem);
  const detail::OwnedStream stream = support::test_device().create_stream();
  const auto block_of_a_run = [&] {
    const detail::Loan loan = pool.borrow(1 << 20, stream.get());
    plan.execute(reference.input.data(), reference.output.data(), stream.get());
    return loan.get();
  };
  support::capture(stream.get(), [&] {
    const std::byte* const first = block_of_a_run();
    for (int run = 0; run < 2; ++run)
      plan.execute(reference.input.data(), reference.output.data(), stream.get());
    BOOST_TEST((block_of_a_run() == first));
    cudaStreamCaptureStatus status{};
    const cudaGraphNode_t* nodes = nullptr;
    const cudaGraphEdgeData* edges = nullptr;
    std::size_t count = 0;
    require(
        cudaStreamGetCaptureInfo(stream.get(), &status, nullptr, nullptr, &nodes, &edges, &count));
    cudaGraphNode_t end = nodes[0];
    require(cudaStreamUpdateCaptureDependencies(stream.get(), nullptr, nullptr, 0,
                                                cudaStreamSetCaptureDependencies));
    BOOST_TEST((block_of_a_run() != first));
    require(cudaStreamUpdateCaptureDependencies(stream.get(), &end, nullptr, 1));
  });
}

BOOST_AUTO_TEST_CASE(a_plan_runs_in_the_body_of_a_conditional_node) {
  const Reference reference("40009 batch=3");
  const Lane lane(reference.problem, reference.input.data(), reference.output.data());
  cudaGraph_t graph = nullptr;
  require(cudaGraphCreate(&graph, 0));
  cudaGraphNodeParams condition{.type = cudaGraphNodeTypeConditional};
  condition.conditional = {.type = cudaGraphCondTypeIf, .size = 1};
  require(cudaGraphConditionalHandleCreate(&condition.conditional.handle, graph, 1,
                                           cudaGraphCondAssignDefault));
  cudaGraphNode_t node = nullptr;
  require(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &condition));
  require(cudaStreamBeginCaptureToGraph(lane.stream(), condition.conditional.phGraph_out[0],
                                        nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  lane.enqueue(Plan(reference.problem));
  require(cudaStreamEndCapture(lane.stream(), nullptr));
  cudaGraphExec_t replay = nullptr;
  require(cudaGraphInstantiate(&replay, graph));
  require(cudaGraphDestroy(graph));
  support::test_device().caches().empty();
  require(cudaGraphLaunch(replay, lane.stream()));
  BOOST_TEST(lane.differences() == 0U);
  require(cudaGraphExecDestroy(replay));
}

BOOST_AUTO_TEST_SUITE_END()
