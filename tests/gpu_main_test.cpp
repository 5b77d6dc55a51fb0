// The suites that the emulator cannot stand in for.
#define BOOST_TEST_MODULE gpu_only
#include <boost/test/unit_test.hpp>
#include <cstdio>
#include <cstdlib>

#include "tests/support/testbed.hpp"

namespace {

struct NeedsGpu {
  NeedsGpu() {
    if (!support::is_emulated()) return;
    constexpr int skipped = 77;  // to Meson
    std::fputs("These tests need a GPU\n", stderr);
    std::_Exit(skipped);
  }
};

}  // namespace

BOOST_TEST_GLOBAL_FIXTURE(NeedsGpu);
