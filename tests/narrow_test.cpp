// 16-bit storage, at every kind of length.
#include "perf/workloads/random_lengths.hpp"
#include "tests/support/checks.hpp"

namespace {

using namespace kilnfft;
using workloads::LengthClass;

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

BOOST_AUTO_TEST_SUITE_END()
