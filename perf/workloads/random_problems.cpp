#include "perf/workloads/random_problems.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "lib/model/kernel/number_theory.hpp"
#include "lib/problem/arrays.hpp"
#include "perf/workloads/dice.hpp"

namespace workloads {
namespace {

using namespace kilnfft;
using Stride = std::int64_t Dimension::*;

class Drawer : Dice {
 public:
  explicit Drawer(std::uint64_t seed) : Dice(seed) {}

  Workload draw(std::int64_t most_points) {
    problem_ = {.kind = static_cast<Kind>(below(4)),
                .precision = static_cast<Precision>(one_in(3) ? below(4) : below(2)),
                .placement = one_in(3) ? Placement::in_place : Placement::out_of_place,
                .scale = one_in(2) ? 1 : 0.01 * static_cast<double>(1 + below(200))};
    problem_.axes.resize(one_in(12) ? 4 : 1 + below(3));
    problem_.loops.resize(below(4));
    // The fast paths are for row-major arrays of smooth lengths, so half of the draws are such.
    is_tidy_ = one_in(2);
    draw_lengths(most_points);
    draw_strides();
    const auto offset = [&](Kind real_if) {
      const bool may_be_odd = problem_.kind == real_if && problem_.placement != Placement::in_place;
      const std::int64_t odd = may_be_odd && one_in(3) ? 1 : 0;
      return 2 * below(4) + odd;
    };
    return {"layouts", problem_, offset(Kind::real_to_complex), offset(Kind::complex_to_real)};
  }

 private:
  // Fastest first, if in order.
  std::vector<Dimension*> dimensions(bool in_order) {
    std::vector<Dimension*> all;
    for (auto* list : {&problem_.loops, &problem_.axes}) {
      for (Dimension& dimension : *list) all.insert(all.begin(), &dimension);
    }
    for (std::size_t i = 1; i < all.size() && !in_order; ++i) std::swap(all[i], all[below(i + 1)]);
    return all;
  }

  void draw_lengths(std::int64_t most_points) {
    for (Dimension* dimension : dimensions(false)) {
      const double bits = std::log2(most_points) * static_cast<double>(1 + below(100)) / 100;
      std::int64_t length = std::max<std::int64_t>(1, std::lround(std::exp2(bits)) - below(2));
      while (is_tidy_ && !detail::is_smooth(length, 7)) --length;
      dimension->length = length;
      most_points = std::max<std::int64_t>(most_points / length, 2);
    }
  }

  void draw_strides() {
    const bool ends_real = problem_.kind == Kind::complex_to_real;
    const Stride bins = ends_real ? &Dimension::input_stride : &Dimension::output_stride;
    const Stride samples = ends_real ? &Dimension::output_stride : &Dimension::input_stride;
    const bool is_real = detail::is_real(problem_.kind);
    lay_out(bins, is_real);
    if (problem_.placement == Placement::in_place) {
      for (Dimension* each : dimensions(true)) each->*samples = each->*bins * (is_real ? 2 : 1);
      problem_.axes.back().*samples = problem_.axes.back().*bins;
      return;
    }
    lay_out(samples, false);
    // A sliding window.
    if (!problem_.loops.empty() && one_in(8)) problem_.loops.back().input_stride /= 2 + below(3);
  }

  // In any order, with gaps, and now and then backwards; but real rows in place keep to themselves.
  void lay_out(Stride stride, bool is_halved) {
    Dimension* const last_axis = &problem_.axes.back();
    std::vector<Dimension*> all = dimensions(is_tidy_);
    const bool holds_samples = is_halved && problem_.placement == Placement::in_place;
    if (holds_samples) std::iter_swap(all.begin(), std::ranges::find(all, last_axis));
    std::int64_t next = !is_tidy_ && one_in(4) ? 2 : 1;
    for (Dimension* each : all) {
      const bool is_backwards = !is_tidy_ && one_in(8) && (!holds_samples || each != last_axis);
      each->*stride = is_backwards ? -next : next;
      next *= is_halved && each == last_axis ? detail::half_spectrum(each->length) : each->length;
      if (one_in(is_tidy_ ? 8 : 3)) next += below(4);
    }
  }

  Problem problem_;
  bool is_tidy_ = false;
};

}  // namespace

std::vector<Workload> random_problems(int count, std::int64_t most_points, std::uint64_t seed) {
  check_count(count);
  if (most_points < 2 || most_points > std::int64_t{1} << 32) {
    throw std::invalid_argument("a random problem may have at most 2 to 2^32 points");
  }
  Drawer drawer(seed);
  std::vector<Workload> drawn(count);
  for (Workload& each : drawn) each = drawer.draw(most_points);
  return drawn;
}

}  // namespace workloads
