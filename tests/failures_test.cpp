// A failure at any call of the device gives a clean error, leaks nothing, and harms no later call.
#include <utility>

#include "genfft/reference_card.hpp"
#include "tests/emulator/emulated_device.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/testbed.hpp"

namespace {

using namespace kilnfft;
using namespace kilnfft::detail;

class FailingDevice final : public emulator::EmulatedDevice {
 public:
  FailingDevice() : EmulatedDevice(genfft::h200()) {}

  // Fails one call, after so many more. Returns whether the last such failure has come about.
  bool fail_after(std::int64_t calls) { return std::exchange(calls_left_, calls) < 0; }

  DeviceMemory allocate_if_free(std::size_t bytes, std::optional<Stream> order) override {
    count();
    return EmulatedDevice::allocate_if_free(bytes, order);
  }
  void copy(void* target, const void* source, std::size_t bytes, Stream stream) override {
    count();
    EmulatedDevice::copy(target, source, bytes, stream);
  }
  void fill(void* target, std::byte value, std::size_t bytes, Stream stream) override {
    count();
    EmulatedDevice::fill(target, value, bytes, stream);
  }
  void prepare(const KernelSpec& kernel) override {
    count();
    EmulatedDevice::prepare(kernel);
  }
  void launch(const Grid& grid, const void* arguments, Stream stream) override {
    count();
    EmulatedDevice::launch(grid, arguments, stream);
  }
  OwnedStream create_stream() override {
    count();
    return EmulatedDevice::create_stream();
  }
  OwnedEvent create_event() override {
    count();
    return EmulatedDevice::create_event();
  }
  void await(Event event, Stream stream) override {
    count();
    EmulatedDevice::await(event, stream);
  }

 private:
  void count() {
    if (calls_left_-- == 0) throw Error(ErrorCode::device_failure, "an injected failure");
  }

  std::int64_t calls_left_ = -1;
};

// Runs `action` with its first call failing, then its second, and so on. Returns how many it has.
template <class Action, class Check>
int fail_each_call(FailingDevice& device, Action action, Check check_afterwards) {
  const auto bytes_in_use = [&] {
    device.caches().empty();
    return device.allocated_bytes();
  };
  for (int call = 0;; ++call) {
    const std::size_t allocated = bytes_in_use();
    std::string message;
    device.fail_after(call);
    try {
      action();
    } catch (const Error& error) {
      message = error.what();
    }
    const bool has_failed = device.fail_after(-1);
    BOOST_TEST(message == (has_failed ? "an injected failure" : ""),
               "call " << call << ": " << message);
    BOOST_TEST(bytes_in_use() == allocated, "call " << call << " leaks");
    if (!has_failed) return call;
    check_afterwards();
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(failures)

BOOST_AUTO_TEST_CASE(each_call_of_planning_and_executing_fails_in_turn) {
  FailingDevice device;
  const support::DeviceOverride in_use(device);
  for (const char* text : {"1000 batch=3", "f64 257 batch=2", "16411", "r2c 32768",
                           "c2r f16 20x18x14", "inv 6x37 in-place"}) {
    BOOST_TEST_CONTEXT(text) {
      const Problem problem = parse_problem(text);
      const support::Stand stand(problem);
      const auto signal = stand.input.random_image(1);
      const auto expected = stand.run(support::subject_of(problem), signal);
      const auto planning_works = [&] {
        BOOST_TEST((stand.run(support::subject_of(problem), signal) == expected));
      };
      BOOST_TEST(fail_each_call(device, [&] { Plan{problem}; }, planning_works) > 4);

      const support::Subject subject = support::subject_of(problem);
      const auto plan_works = [&] { BOOST_TEST((stand.run(subject, signal) == expected)); };
      const auto execute = [&] {
        subject.run((stand.is_in_place ? stand.output : stand.input).data(), stand.output.data(),
                    {});
      };
      BOOST_TEST(fail_each_call(device, execute, plan_works) > 0);
      support::check_right(problem);
    }
  }
}

BOOST_AUTO_TEST_CASE(an_absurd_size_is_refused_with_no_call_of_the_device) {
  FailingDevice device;
  const support::DeviceOverride in_use(device);
  device.fail_after(0);
  for (const char* text : {"9223372036854775807", "17179869185", "r2c 4294967296x4294967296",
                           "1024 batch=9223372036854775807", "65536x65536x65536x65536",
                           "8@4611686018427387904:1", "2 batch=4294967296x4294967296"}) {
    support::check_error(ErrorCode::invalid_problem, "at most 2^",
                         [&] { Plan{parse_problem(text)}; });
  }
  BOOST_TEST(!device.fail_after(-1));
}

BOOST_AUTO_TEST_SUITE_END()
