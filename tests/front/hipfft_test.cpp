// The four uses in hipFFT's overview, and what only its interface has.
#include <hipfft/hipfftXt.h>

#include "tests/front/checks.hpp"

extern "C" hipfftResult transform_on_two_gpus(int* gpus, void* signal, void* spectrum);

namespace {

using kilnfft::parse_problem;
using support::as;

// Takes the plan's life too.
template <class Execute>
void check_plan(hipfftHandle plan, const char* problem, Execute execute) {
  const auto run = [&](const std::byte* input, std::byte* output, kilnfft::Workspace /*unused*/) {
    REQUIRE_SUCCESS(execute(input, output));
  };
  support::check_right(parse_problem(problem), support::Subject{0, run});
  REQUIRE_SUCCESS(hipfftDestroy(plan));
}

void check_complex(hipfftHandle plan, const char* problem, int direction) {
  check_plan(plan, problem, [&](const std::byte* input, std::byte* output) {
    return hipfftExecC2C(plan, as<hipfftComplex>(input), as<hipfftComplex>(output), direction);
  });
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(hipfft, support::OnTestDevice)

BOOST_AUTO_TEST_CASE(sixteen_points) {
  hipfftHandle plan = 0;
  REQUIRE_SUCCESS(hipfftPlan1d(&plan, 16, HIPFFT_C2C, 1));
  check_complex(plan, "16 in-place", HIPFFT_FORWARD);
}

BOOST_AUTO_TEST_CASE(padded_real_planes_in_place) {
  int lengths[] = {4, 5};
  int samples[] = {4, 6};
  int bins[] = {4, 3};
  hipfftHandle plan = 0;
  REQUIRE_SUCCESS(hipfftPlanMany(&plan, 2, lengths, samples, 1, 24, bins, 1, 12, HIPFFT_R2C, 3));
  check_plan(plan, "r2c 4x5 batch=3 in-place", [&](const std::byte* input, std::byte* output) {
    return hipfftExecR2C(plan, as<hipfftReal>(input), as<hipfftComplex>(output));
  });
}

BOOST_AUTO_TEST_CASE(overlapping_tiles) {
  int lengths[] = {512, 512};
  int image[] = {1, 2240};
  int tile[] = {1, 512};
  hipfftHandle plan = 0;
  REQUIRE_SUCCESS(
      hipfftPlanMany(&plan, 2, lengths, image, 1, 432, tile, 1, 512 * 512, HIPFFT_C2C, 5));
  check_complex(plan, "512@2240:512x512@1:1 batch=5@432:262144", HIPFFT_FORWARD);
}

BOOST_AUTO_TEST_CASE(a_plane_on_two_gpus_from_c) {
  const kilnfft::Problem problem = parse_problem("f64 512x512 in-place");
  support::check_right(problem,
                       support::through_the_host(problem, [](void* signal, void* spectrum) {
                         int gpus[] = {0, kilnfft::detail::device_count() - 1};
                         REQUIRE_SUCCESS(transform_on_two_gpus(gpus, signal, spectrum));
                       }));
}

BOOST_AUTO_TEST_CASE(a_scale_factor) {
  hipfftHandle plan = 0;
  REQUIRE_SUCCESS(hipfftCreate(&plan));
  REQUIRE_SUCCESS(hipfftExtPlanScaleFactor(plan, 0.25));
  REQUIRE_SUCCESS(hipfftMakePlan3d(plan, 6, 5, 8, HIPFFT_C2C, nullptr));
  BOOST_TEST(hipfftExtPlanScaleFactor(plan, 2) == HIPFFT_INVALID_PLAN);
  check_complex(plan, "inv 6x5x8 scale=0.25", HIPFFT_BACKWARD);
}

BOOST_AUTO_TEST_CASE(plans_share_a_work_area) {
  const std::pair<int, const char*> rows[] = {{100003, "100003"}, {70001, "70001"}};
  std::vector<hipfftHandle> plans;
  std::size_t most = 0;
  for (const auto& [length, text] : rows) {
    std::size_t bytes = 0;
    REQUIRE_SUCCESS(hipfftCreate(&plans.emplace_back()));
    REQUIRE_SUCCESS(hipfftSetAutoAllocation(plans.back(), 0));
    REQUIRE_SUCCESS(hipfftMakePlan1d(plans.back(), length, HIPFFT_C2C, 1, &bytes));
    BOOST_TEST(bytes > 0U);
    most = std::max(most, bytes);
  }
  const kilnfft::detail::DeviceMemory area = support::test_device().allocate(most);
  for (const hipfftHandle plan : plans) REQUIRE_SUCCESS(hipfftSetWorkArea(plan, area.get()));
  for (std::size_t i = 0; i < plans.size(); ++i)
    check_complex(plans[i], rows[i].second, HIPFFT_FORWARD);
}

BOOST_AUTO_TEST_SUITE_END()
