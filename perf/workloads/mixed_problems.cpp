#include "perf/workloads/mixed_problems.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "lib/model/kernel/number_theory.hpp"
#include "lib/model/kernel/schedule.hpp"
#include "lib/problem/arrays.hpp"
#include "perf/workloads/dice.hpp"

namespace workloads {
namespace {

using namespace kilnfft;

class Mixer : Dice {
 public:
  Mixer(std::int64_t most_bytes, std::uint64_t seed) : Dice(seed), most_bytes_(most_bytes) {}

  Problem draw() {
    using enum Precision;
    const auto kind = static_cast<Kind>(below(4));
    const Precision precision = one_of({f32, f32, f32, f32, f32, f32, f64, f64, f16, bf16});
    const Placement placement = below(4) == 0 ? Placement::in_place : Placement::out_of_place;
    const std::int64_t most_points =
        most_bytes_ / detail::element_bytes(precision) * (detail::is_real(kind) ? 2 : 1);
    const std::int64_t points = log_uniform(most_points / 512, most_points);
    const std::vector<std::int64_t> lengths = draw_lengths(points);
    std::int64_t batch = points;
    for (const std::int64_t length : lengths) batch /= length;
    if (batch == 0 || below(10) == 0) batch = 1;

    Problem problem = Problem::packed(lengths, batch, precision, kind, placement);
    const bool may_interleave = lengths.size() == 1 && batch > 1 &&
                                (!detail::is_real(kind) || placement != Placement::in_place);
    if (may_interleave && below(5) == 0) {
      interleave(problem, below(2) == 0 ? batch : log_uniform(2, batch));
    } else if (!problem.loops.empty() && below(8) == 0) {
      pad(problem);
    }
    return problem;
  }

 private:
  // Half of the grids are squares or cubes.
  std::vector<std::int64_t> draw_lengths(std::int64_t points) {
    const int rank = one_of({1, 1, 1, 1, 1, 1, 2, 2, 2, 3});
    const int largest_prime = one_of({2, 2, 3, 5, 5, 7, 7, 13, 0, 0, 0});
    const bool is_even = below(2) == 0;
    const std::int64_t side = log_uniform(4, std::llround(std::pow(points, 1.0 / rank)));
    std::vector<std::int64_t> lengths(rank);
    for (std::int64_t& length : lengths) {
      length = is_even ? side : log_uniform(std::max<std::int64_t>(side / 3, 2), side * 3 / 2);
      if (largest_prime > 0)
        length = detail::smooth_numbers(length / 2, length, largest_prime).back();
    }
    return lengths;
  }

  // The columns of matrices with rows of `width`.
  static void interleave(Problem& problem, std::int64_t width) {
    const auto [batch, input, output] = problem.loops[0];
    problem.axes[0].input_stride = problem.axes[0].output_stride = width;
    problem.loops = {{batch / width, input * width, output * width}, {width, 1, 1}};
  }

  void pad(Problem& problem) {
    const std::int64_t gap = 1 + below(16);
    const bool is_in_place = problem.placement == Placement::in_place;
    problem.loops[0].input_stride +=
        gap * (is_in_place && problem.kind == Kind::real_to_complex ? 2 : 1);
    problem.loops[0].output_stride +=
        gap * (is_in_place && problem.kind == Kind::complex_to_real ? 2 : 1);
  }

  std::int64_t most_bytes_;
};

}  // namespace

std::vector<Workload> mixed_problems(int count, std::int64_t most_bytes, std::uint64_t seed) {
  check_count(count);
  if (most_bytes < 8192 || most_bytes > std::int64_t{1} << 36) {
    throw std::invalid_argument("a mixed problem may fill at most 2^13 to 2^36 bytes");
  }
  Mixer mixer(most_bytes, seed);
  std::vector<Workload> drawn(count);
  for (Workload& each : drawn) each = {"mixed", mixer.draw()};
  return drawn;
}

}  // namespace workloads
