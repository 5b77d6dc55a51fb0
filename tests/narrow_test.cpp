// 16-bit storage: every kind of length, and values near the ends of its range.
#include <algorithm>
#include <cmath>

#include "tests/support/checks.hpp"
#include "tests/workloads/random_lengths.hpp"

namespace {

using namespace kilnfft;
using support::Exact;
using workloads::LengthClass;

// The input is `size` times values in [0, 1), or that much in its first element alone.
void check_fits(const char* text, long double size, bool is_impulse = false) {
  const Problem problem = parse_problem(text);
  const support::Stand stand(problem);
  std::vector<Exact> signal = stand.input.elements(stand.input.random_image(1));
  for (Exact& x : signal) x = is_impulse ? 0 : size * std::abs(x.real());
  if (is_impulse) signal[0] = size;
  const auto image = stand.input.image_of(signal);
  const std::vector<Exact> found =
      stand.output.elements(stand.run(support::subject_of(problem), image));
  const std::vector<Exact> expected =
      support::exact_transform(problem, stand.input.elements(image));
  long double noise = 0;
  long double power = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    noise += std::norm(found[i] - expected[i]);
    power += std::norm(expected[i]);
  }
  BOOST_TEST(std::sqrt(noise / power) <= support::error_bound(problem), text);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(narrow)

BOOST_AUTO_TEST_CASE(seeded_lengths_of_every_kind) {
  int turn = 0;
  for (const LengthClass kind : {LengthClass::smooth, LengthClass::prime, LengthClass::any}) {
    for (const std::int64_t n : workloads::random_lengths({kind, 40, 1, 100000})) {
      ++turn;
      support::check_right(
          Problem::packed({n}, 1 + 8192 / n, turn % 3 == 0 ? Precision::bf16 : Precision::f16,
                          static_cast<Kind>(turn % 4),
                          turn % 5 == 0 ? Placement::in_place : Placement::out_of_place));
    }
  }
}

BOOST_AUTO_TEST_CASE(no_intermediate_overflows_where_the_result_fits) {
  check_fits("r2c f16 64x64x64 norm=ortho", 1);
  check_fits("f16 131072 norm=forward", 60000);
  check_fits("c2r f16 30x1009 norm=backward", 60000);
  check_fits("bf16 100x100 norm=forward", 3e38L);
  check_fits("r2c bf16 65536 norm=forward", 3e38L);
  check_fits("r2c bf16 8", 3e38L, true);
}

BOOST_AUTO_TEST_CASE(no_intermediate_underflows_where_the_result_fits) {
  check_fits("f16 64x64x64 scale=100", 1e-6L);
  check_fits("bf16 4096 norm=forward", 1e-35L);
}

BOOST_AUTO_TEST_SUITE_END()
