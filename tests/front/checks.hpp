// What the tests of the C interfaces share.
#pragma once

#include <vector>

#include "perf/workloads/buffers.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/testbed.hpp"

namespace support {

// Both interfaces call success 0.
#define REQUIRE_SUCCESS(call) BOOST_TEST_REQUIRE(static_cast<int>(call) == 0)

// As a suite's fixture, so that the device is chosen before the first plan.
struct OnTestDevice {
  OnTestDevice() { test_device(); }
};

// The interfaces take no pointer to const.
template <class T = void>
T* as(const std::byte* data) {
  return reinterpret_cast<T*>(const_cast<std::byte*>(data));
}

// For a transform from one packed array on the host to another.
template <class Transform>
Subject through_the_host(const kilnfft::Problem& problem, Transform transform) {
  const std::size_t input_bytes = workloads::input_buffer(problem).end;
  const std::size_t output_bytes = workloads::output_buffer(problem).end;
  return {0, [=](const std::byte* input, std::byte* output, kilnfft::Workspace /*unused*/) {
            std::vector<std::byte> signal(input_bytes);
            std::vector<std::byte> result(output_bytes);
            test_device().copy(signal.data(), input, input_bytes, nullptr);
            test_device().synchronise(nullptr);
            transform(signal.data(), result.data());
            test_device().copy(output, result.data(), output_bytes, nullptr);
            test_device().synchronise(nullptr);
          }};
}

}  // namespace support
