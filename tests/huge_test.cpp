// Problems whose indices do not fit 32 bits. They need about 40 GiB of GPU memory.
#include <cuda_runtime_api.h>

#include "lib/passes/task.hpp"
#include "lib/problem/arrays.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/testbed.hpp"
#include "tests/support/tone_kernels.hpp"

namespace {

using namespace kilnfft;

boost::test_tools::assertion_result has_memory(boost::unit_test::test_unit_id /*test*/) {
  std::size_t free = 0;
  std::size_t total = 0;
  boost::test_tools::assertion_result result =
      cudaMemGetInfo(&free, &total) == cudaSuccess && free > std::size_t{40} << 30;
  result.message() << "it needs 40 GiB of free GPU memory";
  return result;
}

void check_tones(const char* text) {
  const Problem problem = parse_problem(text);
  support::ToneShape shape{.batch = problem.loops.at(0).length,
                           .is_real = problem.kind == Kind::real_to_complex};
  std::ranges::transform(problem.axes, std::end(shape.lengths) - problem.axes.size(),
                         &Dimension::length);
  const bool is_in_place = problem.placement == Placement::in_place;
  const std::int64_t output_bytes = detail::output_array(problem).span().end;
  detail::Device& device = support::test_device();
  const detail::DeviceMemory output = device.allocate(output_bytes);
  const detail::DeviceMemory apart =
      device.allocate(is_in_place ? 1 : detail::input_array(problem).span().end);
  auto* const input = reinterpret_cast<float*>(is_in_place ? output.get() : apart.get());

  const Plan plan(problem);
  device.fill(output.get(), std::byte{0xff}, output_bytes, nullptr);
  support::write_tones(shape, input);
  plan.execute(input, output.get());
  const double error = support::error_of_tones(shape, reinterpret_cast<const float*>(output.get()));
  BOOST_TEST_MESSAGE(text << ": error " << error);
  BOOST_TEST(error <= support::error_bound(problem), text << ": error " << error);
  BOOST_TEST(std::cmp_less_equal(plan.workspace_bytes(),
                                 detail::workspace_budget_bytes + output_bytes / shape.batch));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(huge, *boost::unit_test::precondition(has_memory))

BOOST_AUTO_TEST_CASE(one_transform_of_two_to_the_31_points) {
  check_tones("2147483648 batch=1");
  check_tones("r2c 4294967296 batch=1");
}

BOOST_AUTO_TEST_CASE(a_batch_of_more_than_two_to_the_32_elements) {
  check_tones("1000 batch=4300000 in-place");
  check_tones("65536 batch=65600 in-place");
  check_tones("r2c 64x64 batch=1050000");
}

BOOST_AUTO_TEST_CASE(a_real_cube_of_side_1024) { check_tones("r2c 1024x1024x1024 batch=1"); }

BOOST_AUTO_TEST_SUITE_END()
