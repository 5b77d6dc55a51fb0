// The contract of Plan: its errors, and the promises that take more than one run to show.
#include <cstring>
#include <future>
#include <random>
#include <set>

#include "genfft/reference_card.hpp"
#include "lib/problem/overlap.hpp"
#include "perf/workloads/buffers.hpp"
#include "tests/emulator/emulated_device.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/guarded_buffer.hpp"
#include "tests/support/testbed.hpp"

namespace {

using namespace kilnfft;
using support::check_error;
using support::GuardedBuffer;

// A plan with random input and blank output.
struct Run {
  explicit Run(const char* text) : problem(parse_problem(text)), plan(problem) {
    input.write(signal);
    output.write(output.blank_image());
  }

  [[nodiscard]] bool is_untouched() const {
    return input.read() == signal && output.read() == output.blank_image();
  }

  Problem problem;
  Plan plan;
  support::Stand stand{problem};
  const GuardedBuffer& input = stand.input;
  const GuardedBuffer& output = stand.output;
  GuardedBuffer::Image signal = input.random_image(1);
};

}  // namespace

BOOST_AUTO_TEST_SUITE(api)

BOOST_AUTO_TEST_CASE(an_unsound_problem_names_its_cause) {
  const std::pair<const char*, const char*> cases[] = {
      {"0", "a length must be at least 1"},
      {"-4", "a length must be at least 1"},
      {"17179869185", "at most 2^34"},
      {"8 batch=-1", "a batch cannot be negative"},
      {"8 scale=nan", "the scale must be finite"},
      {"f32 8 scale=1e39", "the scale must be finite"},
      {"f32 8 scale=1e-46", "and not underflow"},
      {"8@1:0", "the output overlaps itself"},
      {"8 batch=2@8:7", "the output overlaps itself"},
      {"8@2:1 in-place", "strides must be equal"},
      {"4@1:3 batch=4@4:2", "the output overlaps itself"},
      {"3000000@1:4000037 batch=3000000@1:4000039", "in too many ways to rule out an overlap"},
      {"r2c 8 batch=2@8:4", "the output overlaps itself"},
      {"c2r 8 batch=2@5:7", "the output overlaps itself"},
      {"r2c 8 batch=2@8:5 in-place", "pad the real rows"},
      {"c2r 8 batch=2@4:8 in-place", "must clear what the shorter ones span"},
      {"r2c 8@2:2 batch=2@2:1 in-place", "cannot be interleaved"},
      {"r2c 8@2:1 in-place", "must lie within the span of its bins"},
      {"r2c 8@-1:1 in-place", "must lie within the span of its bins"},
      {"f16 8 scale=1e39", "the scale must be finite"},
      {"c2r 4294967296x4294967296x4294967296", "at most 2^52 elements"},
      {"8@-9223372036854775808:1", "at most 2^52 elements"},
      {"4294967296x4294967296x4294967296", "at most 2^52 elements"},
      {"1024 batch=9223372036854775807", "at most 2^52 elements"}};
  for (const auto& [bad, cause] : cases) {
    check_error(ErrorCode::invalid_problem, cause, [text = bad] { Plan{parse_problem(text)}; });
  }
  check_error(ErrorCode::invalid_problem, "no axis", [] { Plan{Problem{}}; });
  Problem garbage = Problem::packed({8});
  std::memset(&garbage.precision, 7, sizeof garbage.precision);
  check_error(ErrorCode::invalid_problem, "no such value", [&] { Plan{garbage}; });
}

BOOST_AUTO_TEST_CASE(a_bad_pointer_names_its_cause_and_nothing_is_written) {
  const Run run("64 batch=4");
  std::byte* const x = run.input.data();
  std::byte* const y = run.output.data();
  const auto check = [&](const void* input, void* output, const char* cause) {
    check_error(ErrorCode::invalid_argument, cause, [&] { run.plan.execute(input, output); });
  };
  check(nullptr, y, "the input pointer is null");
  check(x, nullptr, "the output pointer is null");
  check(x + 4, y, "the input pointer is not aligned to 8 bytes");
  check(x, y + 4, "the output pointer is not aligned to 8 bytes");
  check(x, x, "the plan is out of place");
  check(x, x + 2040, "the input and the output overlap");
  check(y + 2040, y, "the input and the output overlap");

  const Plan in_place(parse_problem("64 batch=4 in-place"));
  check_error(ErrorCode::invalid_argument, "the plan is in place", [&] { in_place.execute(x, y); });

  const Plan real(parse_problem("r2c f16 64"));
  check_error(ErrorCode::invalid_argument, "input pointer is not aligned to 2 bytes",
              [&] { real.execute(x + 1, y); });
  check_error(ErrorCode::invalid_argument, "output pointer is not aligned to 4 bytes",
              [&] { real.execute(x, y + 2); });
  check_error(ErrorCode::invalid_argument, "overlap", [&] { real.execute(y + 130, y); });
  BOOST_TEST(run.is_untouched());
}

BOOST_AUTO_TEST_CASE(one_part_of_an_array_transforms_into_another_that_it_interleaves) {
  // Left into right, odd into even, real beside complex, and long rows.
  for (const auto& [text, offset] : {std::pair("64 batch=9@128:128", 512),
                                     {"64@2:2 batch=9@128:128", -8},
                                     {"r2c 64 batch=9@130:65", 256},
                                     {"32768 batch=3@65536:65536", 262144}}) {
    const Run run(text);
    run.plan.execute(run.input.data(), run.output.data());
    const std::size_t bytes = run.signal.size() + std::abs(offset);
    const detail::DeviceMemory both = support::test_device().allocate(2 * bytes);
    const auto within_one = [&, shift = offset](const std::byte* input, std::byte* output,
                                                Workspace) {
      std::byte* const start = both.get() + 256;
      detail::Device& device = support::test_device();
      device.copy(start, input, workloads::input_buffer(run.problem).end, nullptr);
      run.plan.execute(start, start + shift);
      device.copy(output, start + shift, workloads::output_buffer(run.problem).end, nullptr);
    };
    const auto expected = run.output.elements(run.output.read());
    BOOST_TEST((run.output.elements(run.stand.run({0, within_one}, run.signal)) == expected), text);
  }
}

BOOST_AUTO_TEST_CASE(arrays_overlap_just_if_they_share_a_byte) {
  std::mt19937 random(1);
  const auto between = [&](int least, int most) {
    return std::uniform_int_distribution(least, most)(random);
  };
  const auto draw = [&](std::int64_t start) {
    detail::Array array{.is_real = between(0, 1) == 1};
    std::set<std::int64_t> bytes;
    for (int byte = 0; byte < array.element_bytes(); ++byte) bytes.insert(start + byte);
    for (int rank = between(1, 3); rank > 0; --rank) {
      const auto [length, stride] = array.indices.emplace_back(between(1, 4), between(-20, 20));
      for (const std::int64_t byte : std::set(bytes)) {
        for (int step = 1; step < length; ++step)
          bytes.insert(byte + step * stride * array.element_bytes());
      }
    }
    return std::pair(array, bytes);
  };
  int overlapping = 0;
  for (int turn = 0; turn < 3000; ++turn) {
    const int distance = 4 * between(-40, 40);
    const auto first = draw(0);
    const auto second = draw(distance);
    const bool expected =
        std::ranges::any_of(first.second, [&](auto byte) { return second.second.contains(byte); });
    BOOST_TEST(share_a_byte(first.first, second.first, distance) == expected, "turn " << turn);
    overlapping += expected ? 1 : 0;
  }
  BOOST_TEST((overlapping > 300 && overlapping < 2700));
}

BOOST_AUTO_TEST_CASE(host_memory_is_refused_unless_the_gpu_can_reach_it) {
  const Run run("64");
  const std::vector<std::complex<double>> ones(64, 1);
  if (support::test_device().can_access(ones.data(), nullptr)) {
    BOOST_TEST(!support::is_emulated());
    return;
  }
  check_error(ErrorCode::invalid_argument, "not in memory that the GPU can reach",
              [&] { run.plan.execute(ones.data(), run.output.data()); });
  BOOST_TEST(run.is_untouched());
}

BOOST_AUTO_TEST_CASE(a_bad_workspace_names_its_cause_and_nothing_is_written) {
  const Run run("40009 batch=2");
  const std::size_t bytes = run.plan.workspace_bytes();
  BOOST_REQUIRE(bytes > 0);
  const detail::DeviceMemory memory = support::test_device().allocate(bytes + 16);
  const auto check = [&](Workspace workspace, const char* cause) {
    check_error(ErrorCode::invalid_argument, cause,
                [&] { run.plan.execute(run.input.data(), run.output.data(), workspace); });
  };
  check({memory.get(), bytes - 1}, "but the plan needs");
  check({nullptr, bytes}, "the workspace pointer is null");
  check({memory.get() + 8, bytes}, "not aligned to 16 bytes");
  check({run.input.data(), bytes}, "the workspace and the input overlap");
  BOOST_TEST(run.is_untouched());
}

BOOST_AUTO_TEST_CASE(an_empty_batch_does_nothing) {
  const Plan plan(parse_problem("1000003 batch=0"));
  BOOST_TEST(plan.workspace_bytes() == 0U);
  BOOST_CHECK_NO_THROW(plan.execute(nullptr, nullptr));
}

BOOST_AUTO_TEST_CASE(a_plan_that_was_moved_from_says_so) {
  Plan plan(parse_problem("8"));
  const Plan other = std::move(plan);
  BOOST_TEST((other.problem() == parse_problem("8")));
  // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  check_error(ErrorCode::invalid_argument, "moved from", [&] { plan.execute(nullptr, nullptr); });
}

BOOST_AUTO_TEST_CASE(running_out_of_memory_leaks_nothing_and_the_next_plan_works) {
  emulator::EmulatedDevice device(genfft::h200());
  const support::DeviceOverride in_use(device);
  device.limit_memory(1 << 20);
  check_error(ErrorCode::out_of_memory, "cannot allocate", [] { Plan{parse_problem("40009")}; });
  device.caches().empty();
  BOOST_TEST(device.allocated_bytes() == 0U);
  support::check_right(parse_problem("1000 batch=5"));
  device.caches().empty();
  BOOST_TEST(device.allocated_bytes() == 0U);
}

BOOST_AUTO_TEST_CASE(the_test_device_reports_running_out_of_memory) {
  check_error(ErrorCode::out_of_memory, "cannot allocate 1125899906842624 bytes",
              [] { support::test_device().allocate(std::size_t{1} << 50); });
  support::check_right(parse_problem("64 batch=64"));
}

BOOST_AUTO_TEST_CASE(without_a_gpu_there_is_an_error_and_no_fallback) {
  const std::vector<detail::Device*> substitutes = detail::substitute_devices({});
  try {
    const Plan plan(parse_problem("8"));
    BOOST_TEST(dynamic_cast<emulator::EmulatedDevice*>(&detail::current_device()) == nullptr);
  } catch (const Error& error) {
    BOOST_TEST((error.code() == ErrorCode::no_device));
    BOOST_TEST(std::string(error.what()).starts_with("cannot find a GPU: "));
  }
  detail::substitute_devices(substitutes);
}

BOOST_AUTO_TEST_CASE(a_gpu_that_fits_no_kernel_is_unsupported) {
  detail::DeviceDescription card = genfft::h200();
  card.shared_bytes_per_block = 0;
  emulator::EmulatedDevice device(card);
  const support::DeviceOverride in_use(device);
  check_error(ErrorCode::unsupported_device, "has no kernels", [] { Plan{parse_problem("1000")}; });
}

BOOST_AUTO_TEST_CASE(a_plan_describes_itself) {
  const std::string text = Plan(parse_problem("inv f64 60x40009")).describe();
  for (const char* part :
       {"inv f64 60x40009\n", "60 = direct(", "40009 = bluestein(", " blocks of ", "workspace: "}) {
    BOOST_TEST(text.find(part) != std::string::npos, text << " lacks " << part);
  }
}

BOOST_AUTO_TEST_CASE(a_row_of_nans_leaves_its_neighbours_bits_alone) {
  for (const char* member :
       {"7", "100", "257", "f64 1021", "65536", "40009", "r2c 7", "r2c 400", "c2r 1023",
        "r2c f16 254", "c2r 65536", "r2c 8x8", "r2c 4x3", "c2r 4x3", "c2r bf16 6x10x12"}) {
    const Run run((std::string(member) + " batch=3").c_str());
    const auto result = [&](const GuardedBuffer::Image& signal) {
      return run.output.elements(run.stand.run(support::subject_of(run.problem), signal));
    };
    std::vector<support::Exact> samples = run.input.elements(run.signal);
    const auto third = [](const auto& values) { return std::ssize(values) / 3; };
    std::fill_n(samples.begin() + third(samples), third(samples), std::nanl(""));
    const std::vector<support::Exact> clean = result(run.signal);
    const std::vector<support::Exact> dirty = result(run.input.image_of(samples));
    const std::int64_t n = third(clean);
    BOOST_TEST(std::isnan(dirty[n].real()), member);
    BOOST_TEST(std::equal(clean.begin(), clean.begin() + n, dirty.begin()), member);
    BOOST_TEST(std::equal(clean.end() - n, clean.end(), dirty.end() - n), member);
  }
}

BOOST_AUTO_TEST_CASE(one_plan_runs_on_many_threads) {
  const Run run("20011 batch=2");
  const auto result = [&] {
    const detail::Array array = detail::output_array(run.problem);
    const GuardedBuffer output(array, array.span());
    const detail::OwnedStream stream = support::test_device().create_stream();
    output.write(output.blank_image());
    run.plan.execute(run.input.data(), output.data(), stream.get());
    support::test_device().synchronise(stream.get());
    return output.read();
  };
  std::vector<std::future<GuardedBuffer::Image>> results(4);
  for (auto& each : results) each = std::async(std::launch::async, result);
  const GuardedBuffer::Image expected = result();
  for (auto& each : results) BOOST_TEST((each.get() == expected));
}

BOOST_AUTO_TEST_SUITE_END()
