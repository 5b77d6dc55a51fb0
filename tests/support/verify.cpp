#include "tests/support/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "lib/model/kernel/number_theory.hpp"
#include "lib/plan/executable.hpp"
#include "perf/workloads/buffers.hpp"
#include "tests/support/testbed.hpp"

namespace support {
namespace {

using namespace kilnfft;
using Image = GuardedBuffer::Image;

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

std::int64_t bytes_of(std::int64_t scalars, const Problem& problem) {
  return scalars * detail::element_bytes(problem.precision) / 2;
}

// A small problem needs many runs, which are far quicker on a shared GPU with no copy between them.
std::int64_t copies_for(const Problem& problem) {
  constexpr std::int64_t most_bytes = 1 << 20;
  std::int64_t values = 1;
  for (const auto& index : detail::output_array(problem).indices) values *= index.length;
  const auto [begin, end] = workloads::input_buffer(problem);
  if (values == 0 || end - begin > most_bytes) return 1;
  return std::min(detail::ceil_div<std::int64_t>(pooled_values, values),
                  most_bytes / (end - begin));
}

// A workspace of the size asked for.
GuardedBuffer workspace_of(std::size_t bytes) {
  const detail::Array words{.is_real = true,
                            .indices = {{static_cast<std::int64_t>(bytes / 4), 1}}};
  return {words, words.span()};
}

}  // namespace

Stand::Stand(const Problem& problem, Offsets offsets, std::int64_t copies)
    : is_in_place(problem.placement == Placement::in_place),
      copies(copies),
      input(detail::input_array(problem), workloads::input_buffer(problem),
            bytes_of(offsets.input, problem), copies),
      output(detail::output_array(problem), workloads::output_buffer(problem),
             bytes_of(is_in_place ? offsets.input : offsets.output, problem), copies) {}

Image Stand::run(const Subject& subject, const Image& signal, Workspace workspace) const {
  if (!is_in_place) output.write(output.blank_image());
  const GuardedBuffer& source = is_in_place ? output : input;
  source.write(signal);
  for (std::int64_t copy = 0; copy < copies; ++copy) {
    subject.run(source.data(copy), output.data(copy), workspace);
  }
  return output.read();
}

Verdict verify(const Problem& problem, const Subject& subject, Offsets offsets) {
  const Stand stand(problem, offsets, copies_for(problem));
  const auto& [is_in_place, copies, input, output] = stand;
  const GuardedBuffer workspace = workspace_of(subject.workspace_bytes);
  workspace.write(workspace.blank_image());
  Pool pool;
  for (std::uint64_t seed = 0; !pool.is_enough(); ++seed) {
    const Image signal = input.random_image(seed);
    const Image result = stand.run(subject, signal, {workspace.data(), subject.workspace_bytes});
    if (!is_in_place && input.read() != signal) return {"the input was written"};
    const Image gaps = output.without_elements(result);
    if ((is_in_place ? input.without_elements(gaps) : gaps) != output.blank_image()) {
      return {"a gap or guard of the output was written"};
    }
    if (workspace.without_elements(workspace.read()) != workspace.blank_image()) {
      return {"a guard of the workspace was written"};
    }
    if (seed == 0 && stand.run(subject, signal) != result) return {"a second run gave other bits"};
    if (output.element_count() == 0) return {};
    pool.add(output.elements(result), exact_transform(problem, input.elements(signal)));
  }
  return pool.verdict(error_bound(problem));
}

Subject subject_of(const Problem& problem) {
  test_device();
  const Plan plan(problem);
  const auto run = [plan](const std::byte* input, std::byte* output, Workspace workspace) {
    if (workspace.data == nullptr) {
      plan.execute(input, output);
    } else {
      plan.execute(input, output, workspace);
    }
  };
  return {plan.workspace_bytes(), run};
}

Verdict verify(const Problem& problem, Offsets offsets) {
  return verify(problem, subject_of(problem), offsets);
}

Verdict verify(const Problem& problem, const detail::Strategy& strategy) {
  const detail::Executable plan(detail::validate(problem), strategy, test_device());
  const auto run = [&](const std::byte* input, std::byte* output, Workspace workspace) {
    plan.enqueue(input, output, static_cast<std::byte*>(workspace.data), nullptr);
  };
  return verify(problem, Subject{plan.workspace_bytes(), run});
}

}  // namespace support
