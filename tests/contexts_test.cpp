// Plans among CUDA's contexts: green ones, other ones, none, and one that has been reset.
#include <cuda.h>
#include <cuda_runtime_api.h>

#include <future>

#include "tests/support/checks.hpp"
#include "tests/support/lane.hpp"

namespace {

using namespace kilnfft;

// The suite must load where there is no driver to link.
template <class Function>
Function* driver(const char* name) {
  void* address = nullptr;
  cudaGetDriverEntryPointByVersion(name, &address, CUDA_VERSION, cudaEnableDefault);
  return reinterpret_cast<Function*>(address);
}
#define DRIVER(name, ...) \
  BOOST_TEST_REQUIRE(driver<decltype(name)>(#name)(__VA_ARGS__) == CUDA_SUCCESS)

CUcontext current_context() {
  CUcontext context = nullptr;
  driver<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent")(&context);
  return context;
}

// A few multiprocessors, with no promise that they lie together.
std::shared_ptr<CUgreenCtx_st> small_green_context() {
  CUdevResource all{};
  CUdevResource part{};
  unsigned groups = 1;
  CUdevResourceDesc description = nullptr;
  CUgreenCtx green = nullptr;
  DRIVER(cuDeviceGetDevResource, 0, &all, CU_DEV_RESOURCE_TYPE_SM);
  DRIVER(cuDevSmResourceSplitByCount, &part, &groups, &all, nullptr,
         CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING, 2);
  DRIVER(cuDevResourceGenerateDesc, &description, &part, 1);
  DRIVER(cuGreenCtxCreate, &green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM);
  return {green, driver<decltype(cuGreenCtxDestroy)>("cuGreenCtxDestroy")};
}

// With scratch and a filter, with counters, and in clusters.
constexpr const char* problems[] = {"40009 batch=3", "262144 batch=16", "32768 batch=128 in-place"};

}  // namespace

BOOST_AUTO_TEST_SUITE(contexts)

BOOST_AUTO_TEST_CASE(a_plan_runs_on_a_small_green_contexts_stream) {
  const auto green = small_green_context();
  CUstream stream = nullptr;
  DRIVER(cuGreenCtxStreamCreate, &stream, green.get(), CU_STREAM_NON_BLOCKING, 0);
  for (const char* text : problems) {
    const Plan plan(parse_problem(text));
    const auto run = [&](const std::byte* input, std::byte* output, Workspace /*unused*/) {
      plan.execute(input, output, stream);
      support::test_device().synchronise(stream);
    };
    support::check_right(plan.problem(), support::Subject{0, run});
  }
  BOOST_TEST(cudaStreamDestroy(stream) == cudaSuccess);
}

BOOST_AUTO_TEST_CASE(what_is_made_in_a_green_context_outlives_it) {
  support::test_device().caches().empty();
  auto* const primary = current_context();
  {
    const auto green = small_green_context();
    CUcontext context = nullptr;
    DRIVER(cuCtxFromGreenCtx, &context, green.get());
    DRIVER(cuCtxSetCurrent, context);
    for (const char* text : problems) support::check_right(parse_problem(text));
    BOOST_TEST(current_context() == context);
    DRIVER(cuCtxSetCurrent, primary);
  }
  for (const char* text : problems) support::check_right(parse_problem(text));
}

BOOST_AUTO_TEST_CASE(using_a_plan_leaves_a_thread_with_its_own_context_or_with_none) {
  CUcontext own = nullptr;
  DRIVER(cuCtxCreate, &own, nullptr, 0, 0);
  DRIVER(cuCtxPopCurrent, &own);
  for (CUcontext context : {own, CUcontext{}}) {
    std::optional<Plan> plan(parse_problem(problems[0]));
    const auto transform = [&](const std::byte* x, std::byte* y, Stream stream) {
      plan->execute(x, y, stream);
    };
    const support::Lane lane(plan->problem(), 1, transform);
    const auto set_current = driver<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
    auto visitor = std::async(std::launch::async, [&] {
      set_current(context);
      lane.enqueue(transform);
      plan.reset();
      return current_context();
    });
    BOOST_TEST(visitor.get() == context);
    BOOST_TEST(lane.is_right());
  }
  DRIVER(cuCtxDestroy, own);
}

BOOST_AUTO_TEST_CASE(each_context_has_its_own_tables) {
  for (int turn = 0; turn < 2; ++turn) {
    CUcontext own = nullptr;
    DRIVER(cuCtxCreate, &own, nullptr, 0, 0);
    support::check_right(parse_problem(problems[0]));
    DRIVER(cuCtxDestroy, own);
    support::check_right(parse_problem(problems[0]));
  }
}

BOOST_AUTO_TEST_CASE(planning_goes_on_after_a_reset) {
  for (const char* text : problems) {
    std::optional<Plan> old(parse_problem(text));
    support::check_right(old->problem());
    BOOST_TEST_REQUIRE(cudaDeviceReset() == cudaSuccess);

    const support::Subject fresh = support::subject_of(old->problem());
    const support::Stand stand(old->problem());
    support::check_error(ErrorCode::device_failure, "has been destroyed",
                         [&] { old->execute(stand.input.data(), stand.output.data()); });
    old.reset();
    support::check_right(parse_problem(text), fresh);
  }
}

BOOST_AUTO_TEST_SUITE_END()
