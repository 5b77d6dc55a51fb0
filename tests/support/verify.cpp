#include "tests/support/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "lib/executable.hpp"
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

// In place, each side's buffer has room for both.
GuardedBuffer buffer_of(const Problem& problem, bool is_input, Offsets offsets) {
  const int scalar_bytes = detail::element_bytes(problem.precision) / 2;
  const detail::Array input = detail::input_array(problem);
  const detail::Array output = detail::output_array(problem);
  const detail::Array& array = is_input ? input : output;
  if (problem.placement == Placement::out_of_place) {
    return {array, array.span(), (is_input ? offsets.input : offsets.output) * scalar_bytes};
  }
  return {array,
          {std::min(input.span().begin, output.span().begin),
           std::max(input.span().end, output.span().end)},
          offsets.input * scalar_bytes};
}

// A workspace of the size asked for.
GuardedBuffer workspace_of(std::size_t bytes) {
  const detail::Array words{.is_real = true,
                            .indices = {{static_cast<std::int64_t>(bytes / 4), 1}}};
  return {words, words.span()};
}

}  // namespace

Stand::Stand(const Problem& problem, Offsets offsets)
    : is_in_place(problem.placement == Placement::in_place),
      input(buffer_of(problem, true, offsets)),
      output(buffer_of(problem, false, offsets)) {}

Image Stand::run(const Subject& subject, const Image& signal, Workspace workspace) const {
  if (!is_in_place) output.write(output.blank_image());
  const GuardedBuffer& source = is_in_place ? output : input;
  source.write(signal);
  subject.run(source.data(), output.data(), workspace);
  return output.read();
}

Verdict verify(const Problem& problem, const Subject& subject, Offsets offsets) {
  const Stand stand(problem, offsets);
  const auto& [is_in_place, input, output] = stand;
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

Verdict verify(const Problem& problem, const detail::Recipe& recipe) {
  detail::TableBuilder tables(test_device());
  const detail::Executable plan(problem, {{recipe}}, test_device(), tables);
  tables.await();
  const auto run = [&](const std::byte* input, std::byte* output, Workspace workspace) {
    plan.enqueue(input, output, static_cast<std::byte*>(workspace.data), nullptr);
  };
  return verify(problem, Subject{plan.workspace_bytes(), run});
}

}  // namespace support
