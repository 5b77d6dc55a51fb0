#include "tests/support/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "lib/executable.hpp"
#include "tests/support/guarded_buffer.hpp"
#include "tests/support/testbed.hpp"

namespace support {
namespace {

using namespace kilnfft;
using Side = GuardedBuffer::Side;

// Results beside the oracle's, pooled over as many runs as the promise needs.
class Pool {
 public:
  void add(const std::vector<Exact>& found, const std::vector<Exact>& expected) {
    found_.insert(found_.end(), found.begin(), found.end());
    expected_.insert(expected_.end(), expected.begin(), expected.end());
  }

  [[nodiscard]] bool is_enough() const { return found_.size() >= pooled_values; }

  // Every comparison is written so that a NaN fails it.
  [[nodiscard]] Verdict verdict(double bound) const {
    long double power = 0;
    long double noise = 0;
    for (std::size_t i = 0; i < found_.size(); ++i) {
      power += std::norm(expected_[i]);
      noise += std::norm(found_[i] - expected_[i]);
    }
    const auto error = static_cast<double>(noise == 0 ? 0 : std::sqrt(noise / power));
    if (!(error <= bound)) return {fmt::format("error {:.2e} exceeds {:.2e}", error, bound), error};

    const long double mean_power = power / static_cast<long double>(found_.size());
    const double squared_limit = std::pow(element_bounds * bound, 2);
    for (std::size_t i = 0; i < found_.size(); ++i) {
      const long double scale = std::max(mean_power, std::norm(expected_[i]));
      if (!(std::norm(found_[i] - expected_[i]) <= squared_limit * scale)) {
        return {fmt::format("element {} is more than {} bounds off", i, element_bounds), error};
      }
    }
    return {"", error};
  }

 private:
  std::vector<Exact> found_;
  std::vector<Exact> expected_;
};

// A workspace of the size asked for, as the elements of a guarded buffer.
Problem workspace_shape(std::size_t bytes) {
  return Problem::packed({1}, static_cast<std::int64_t>((bytes + 7) / 8));
}

}  // namespace

Verdict verify(const Problem& problem, const Subject& subject, Offsets offsets) {
  const std::int64_t scalar_bytes = detail::element_bytes(problem.precision) / 2;
  const bool is_in_place = problem.placement == Placement::in_place;
  const GuardedBuffer input(problem, Side::input, offsets.input * scalar_bytes);
  const GuardedBuffer apart(is_in_place ? workspace_shape(0) : problem, Side::output,
                            offsets.output * scalar_bytes);
  const GuardedBuffer& output = is_in_place ? input : apart;
  const GuardedBuffer workspace(workspace_shape(subject.workspace_bytes), Side::output);
  workspace.write(workspace.blank_image());

  const auto run = [&](const GuardedBuffer::Image& signal, Workspace given) {
    apart.write(apart.blank_image());
    input.write(signal);
    subject.run(input.data(), output.data(), given);
    return output.read();
  };
  Pool pool;
  for (std::uint64_t seed = 0; !pool.is_enough(); ++seed) {
    const GuardedBuffer::Image signal = input.random_image(seed);
    const GuardedBuffer::Image result = run(signal, {workspace.data(), subject.workspace_bytes});
    if (!is_in_place && input.read() != signal) return {"the input was written"};
    if (!output.is_blank_outside_elements(result))
      return {"a gap or guard of the output was written"};
    if (!workspace.is_blank_outside_elements(workspace.read())) {
      return {"a guard of the workspace was written"};
    }
    if (seed == 0 && run(signal, {}) != result) return {"a second run gave other bits"};
    if (output.element_count() == 0) return {};
    pool.add(output.elements(result), exact_transform(problem, input.elements(signal)));
  }
  return pool.verdict(error_bound(problem));
}

Verdict verify(const Problem& problem, Offsets offsets) {
  test_device();
  const Plan plan(problem);
  const auto run = [&](const std::byte* input, std::byte* output, Workspace workspace) {
    if (workspace.data == nullptr) {
      plan.execute(input, output);
    } else {
      plan.execute(input, output, workspace);
    }
  };
  return verify(problem, {plan.workspace_bytes(), run}, offsets);
}

Verdict verify(const Problem& problem, const detail::Recipe& recipe) {
  const detail::Executable plan(problem, {recipe}, test_device());
  const auto run = [&](const std::byte* input, std::byte* output, Workspace workspace) {
    plan.enqueue(input, output, static_cast<std::byte*>(workspace.data), nullptr);
  };
  return verify(problem, Subject{plan.workspace_bytes(), run});
}

}  // namespace support
