#include <Eigen/Dense>
#include <map>
#include <numbers>
#include <random>
#include <span>

#include "genfft/codelet.hpp"
#include "genfft/print_codelet.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/printed_codelets.hpp"

namespace {

using genfft::codelet_for;
using genfft::Given;
using Exact = std::complex<long double>;
using Matrix = Eigen::Matrix<Exact, Eigen::Dynamic, Eigen::Dynamic>;
using Values = std::vector<std::complex<double>>;

Matrix dft_matrix(int n) {
  return Matrix::NullaryExpr(n, n, [n](Eigen::Index f, Eigen::Index t) {
    return std::polar(1.0L, -2 * std::numbers::pi_v<long double> * (f * t % n) / n);
  });
}

Values interpret_in_f32(const genfft::Codelet& codelet, const Values& x) {
  std::vector<float> values;
  values.reserve(codelet.nodes.size());
  for (const auto [leg, is_imaginary] : codelet.inputs)
    values.push_back(static_cast<float>(is_imaginary ? x[leg].imag() : x[leg].real()));
  for (const genfft::Node& node : std::span(codelet.nodes).subspan(values.size()))
    values.push_back(
        std::fma(static_cast<float>(node.factor), values[node.right], values[node.left]));
  const auto value = [&](genfft::Term term) {
    return term.scale == 0 ? 0 : static_cast<float>(term.scale) * values[term.node];
  };
  Values y;
  for (const auto& [re, im] : codelet.outputs) y.emplace_back(value(re), value(im));
  return y;
}

// Of the kind that the codelet is given, and exact in fp32.
Values random_input(genfft::CodeletKey key, std::minstd_rand& random) {
  const auto [radix, given] = key;
  std::uniform_real_distribution<float> uniform(-1, 1);
  Values x(radix);
  for (int t = 0; t < radix; ++t) {
    const bool is_real = given == Given::samples || (given == Given::bins && 2 * t % radix == 0);
    x[t] = {uniform(random), is_real ? 0 : uniform(random)};
    if (given == Given::half && 2 * t >= radix) x[t] = 0;
    if (given == Given::bins && 2 * t > radix) x[t] = std::conj(x[radix - t]);
  }
  return x;
}

template <class Transform>
double relative_error(genfft::CodeletKey key, Transform transform) {
  constexpr int trials = 32;
  const int bins = key.given == Given::samples ? key.radix / 2 + 1 : key.radix;
  std::minstd_rand random(key.radix);
  Matrix inputs(key.radix, trials);
  Matrix outputs(bins, trials);
  for (int trial = 0; trial < trials; ++trial) {
    const Values x = random_input(key, random);
    const Values y = transform(x);
    for (int t = 0; t < key.radix; ++t) inputs(t, trial) = x[t];
    for (int f = 0; f < bins; ++f) outputs(f, trial) = y.at(f);
  }
  const Matrix expected = dft_matrix(key.radix).topRows(bins) * inputs;
  return static_cast<double>((outputs - expected).norm() / expected.norm());
}

}  // namespace

BOOST_AUTO_TEST_SUITE(codelets)

BOOST_AUTO_TEST_CASE(every_printed_codelet_is_a_dft_in_f64) {
  for (int radix = genfft::min_radix; radix <= genfft::max_radix; ++radix) {
    BOOST_TEST(relative_error({radix}, support::run_printed_codelet) < 4e-16, "radix " << radix);
  }
}

BOOST_AUTO_TEST_CASE(every_codelet_is_a_dft_in_f32) {
  for (int radix = genfft::min_radix; radix <= genfft::max_radix; ++radix) {
    for (const Given given : {Given::complex, Given::half, Given::samples, Given::bins}) {
      if (given == Given::half && radix % 2 != 0) continue;
      const genfft::Codelet& codelet = codelet_for({radix, given});
      const auto run = [&](const Values& x) { return interpret_in_f32(codelet, x); };
      BOOST_TEST(relative_error(codelet.key, run) < 2e-7, "radix " << radix);
    }
  }
}

BOOST_AUTO_TEST_CASE(no_codelet_is_longer_than_fftws) {
  const std::map<int, int> fftw{{2, 4},    {3, 12},   {4, 16},   {5, 32},   {6, 36},
                                {7, 60},   {8, 52},   {9, 80},   {10, 84},  {11, 140},
                                {12, 96},  {13, 176}, {14, 148}, {15, 156}, {16, 144},
                                {20, 208}, {25, 352}, {32, 372}, {64, 912}};
  for (const auto& [radix, count] : fftw) {
    const int allowed = radix == 13 || radix == 25 ? count + count / 10 : count;
    BOOST_TEST(codelet_for({radix}).instructions() <= allowed, "radix " << radix);
  }
}

BOOST_AUTO_TEST_CASE(a_zero_half_saves_work) {
  for (const int radix : {2, 10, 16, 32}) {
    BOOST_TEST(codelet_for({radix, Given::half}).instructions() <=
               codelet_for({radix}).instructions() - 2 * radix);
  }
}

BOOST_AUTO_TEST_CASE(a_real_codelet_takes_about_half_of_the_work) {
  for (int radix = genfft::min_radix; radix <= 32; ++radix) {
    for (const Given given : {Given::samples, Given::bins}) {
      BOOST_TEST(
          codelet_for({radix, given}).instructions() <= 0.55 * codelet_for({radix}).instructions(),
          "radix " << radix);
    }
  }
}

BOOST_AUTO_TEST_CASE(few_values_live_beside_the_data) {
  for (int radix = genfft::min_radix; radix <= genfft::max_radix; ++radix) {
    BOOST_TEST(codelet_for({radix}).peak_live_values() <= 2 * radix + radix / 2 + 1);
  }
  for (const int radix : {8, 16, 32, 64}) {
    BOOST_TEST(codelet_for({radix}).peak_live_values() == 2 * radix + 1);
  }
}

BOOST_AUTO_TEST_CASE(the_banner_states_the_cost) {
  BOOST_TEST(genfft::print_codelet(codelet_for({16})).find("// Radix 16: 144 instructions") !=
             std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_radix_out_of_range_is_refused) {
  for (const int radix : {-1, 0, 1, 129}) {
    support::check_refused("outside the range 2 to 128", [&] { codelet_for({radix}); });
  }
}

BOOST_AUTO_TEST_SUITE_END()
