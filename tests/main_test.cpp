#define BOOST_TEST_MODULE kilnfft
#include <boost/test/unit_test.hpp>
#include <cstdio>

#include "tests/support/testbed.hpp"

namespace {

struct Announcement {
  Announcement() { std::printf("Running on %s\n", support::test_device_name().c_str()); }
};

}  // namespace

BOOST_TEST_GLOBAL_FIXTURE(Announcement);
