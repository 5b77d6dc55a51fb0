#include "genfft/dft.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <numeric>

#include "lib/model/kernel/number_theory.hpp"

namespace genfft {
namespace {

using Constant = std::complex<long double>;
using Identity = std::function<Signal(Graph&, const Signal&)>;

int length(const Signal& x) { return static_cast<int>(x.size()); }

// exp(-2 pi i k / n)
Constant root(int k, int n) {
  return std::polar(1.0L, -2 * std::numbers::pi_v<long double> * (k % n) / n);
}

template <class Element>
Signal tabulate(int count, Element element) {
  Signal x;
  for (int i = 0; i < count; ++i) x.push_back(element(i));
  return x;
}

Signal butterfly(Graph& graph, const Signal& x) {
  return {graph.add(x[0], x[1]), graph.subtract(x[0], x[1])};
}

// Odd n. With s[t] = x[t] + x[n-t] and d[t] = x[t] - x[n-t], outputs f and n-f share their work:
//     y[f], y[n-f] = x[0] + sum of s[t] cos(2 pi f t / n)  -/+  i * sum of d[t] sin(2 pi f t / n)
Signal paired_definition(Graph& graph, const Signal& x) {
  const int n = length(x);
  const int half = n / 2;
  const Signal sums = tabulate(half, [&](int t) { return graph.add(x[t + 1], x[n - 1 - t]); });
  const Signal differences =
      tabulate(half, [&](int t) { return graph.subtract(x[t + 1], x[n - 1 - t]); });

  // One real component at a time, so that only a quarter of the inputs outlive their results.
  Signal even(half + 1, x[0]);
  Signal odd(half + 1);
  for (const auto part : {&ComplexTerm::re, &ComplexTerm::im}) {
    for (int f = 0; f <= half; ++f) {
      for (int t = 0; t < half; ++t) {
        even[f].*part = graph.add(even[f].*part, root(f * (t + 1), n).real() * (sums[t].*part));
      }
    }
    for (int f = 1; f <= half; ++f) {
      std::vector<Term> terms;
      terms.reserve(half);
      for (int t = 0; t < half; ++t) {
        terms.push_back(-root(f * (t + 1), n).imag() * (differences[t].*part));
      }
      // Largest first: its scale then stays outside, and each constant is rounded only once.
      std::ranges::stable_sort(terms, std::greater{}, [](Term a) { return std::abs(a.scale); });
      for (const Term term : terms) odd[f].*part = graph.add(odd[f].*part, term);
    }
  }

  Signal y(n, even[0]);
  for (int f = 1; f <= half; ++f) {
    y[f] = graph.add(even[f], times_minus_i(odd[f]));
    y[n - f] = graph.subtract(even[f], times_minus_i(odd[f]));
  }
  return y;
}

// Prime n with primitive root g. The nonzero indices form a cyclic correlation of length n-1:
//     y[g^m] = x[0] + sum over q of x[g^q] * w^(g^(q+m))
Signal rader(Graph& graph, const Signal& x) {
  const int n = length(x);
  const std::vector<int> powers = kilnfft::detail::primitive_root_powers(n);
  const Signal spectrum = dft(graph, tabulate(n - 1, [&](int q) { return x[powers[q]]; }));

  Signal product = tabulate(n - 1, [&](int k) {
    Constant filter = 0;
    for (int q = 0; q < n - 1; ++q) filter += root(powers[q], n) * std::conj(root(q * k, n - 1));
    return graph.multiply(filter / static_cast<long double>(n - 1), spectrum[k]);
  });
  product[0] = graph.add(x[0], product[0]);

  Signal y(n, graph.add(x[0], spectrum[0]));
  const Signal correlation = dft(graph, product);
  for (int m = 0; m < n - 1; ++m) y[powers[m]] = correlation[m];
  return y;
}

// n = rows * columns, coprime. The Chinese remainder theorem leaves a 2-D DFT with no twiddles.
Signal prime_factor(Graph& graph, const Signal& x, int rows) {
  const int n = length(x);
  const int columns = n / rows;
  std::vector<Signal> inner;
  inner.reserve(rows);
  for (int r = 0; r < rows; ++r) {
    inner.push_back(
        dft(graph, tabulate(columns, [&](int c) { return x[(r * columns + c * rows) % n]; })));
  }
  Signal y(n);
  for (int c = 0; c < columns; ++c) {
    const Signal outer = dft(graph, tabulate(rows, [&](int r) { return inner[r][c]; }));
    for (int f = c; f < n; f += columns) y[f] = outer[f % rows];
  }
  return y;
}

// n = radix * m, decimated in time:
//     y[k + m*q] = DFT over r of ( w^(r*k) * DFT over t of x[radix*t + r] )
Signal cooley_tukey(Graph& graph, const Signal& x, int radix) {
  const int n = length(x);
  const int m = n / radix;
  std::vector<Signal> inner;
  inner.reserve(radix);
  for (int r = 0; r < radix; ++r) {
    inner.push_back(dft(graph, tabulate(m, [&](int t) { return x[radix * t + r]; })));
  }
  Signal y(n);
  for (int k = 0; k < m; ++k) {
    const auto twiddled = [&](int r) { return graph.multiply(root(r * k, n), inner[r][k]); };
    const Signal outer = dft(graph, tabulate(radix, twiddled));
    for (int q = 0; q < radix; ++q) y[k + m * q] = outer[q];
  }
  return y;
}

// n = 4m. One DFT of the even samples and two of a quarter each, whose twiddles are conjugates.
Signal split_radix(Graph& graph, const Signal& x) {
  const int n = length(x);
  const int m = n / 4;
  const Signal even = dft(graph, tabulate(2 * m, [&](int t) { return x[2 * t]; }));
  const Signal after = dft(graph, tabulate(m, [&](int t) { return x[4 * t + 1]; }));
  const Signal before = dft(graph, tabulate(m, [&](int t) { return x[(4 * t + n - 1) % n]; }));
  Signal y(n);
  for (int k = 0; k < m; ++k) {
    const ComplexTerm a = graph.multiply(root(k, n), after[k]);
    const ComplexTerm b = graph.multiply(std::conj(root(k, n)), before[k]);
    const ComplexTerm sum = graph.add(a, b);
    const ComplexTerm rotated = times_minus_i(graph.subtract(a, b));
    y[k] = graph.add(even[k], sum);
    y[k + 2 * m] = graph.subtract(even[k], sum);
    y[k + m] = graph.add(even[k + m], rotated);
    y[k + 3 * m] = graph.subtract(even[k + m], rotated);
  }
  return y;
}

std::vector<Identity> identities_for(int n) {
  if (n == 2) return {butterfly};
  if (kilnfft::detail::is_prime(n)) return {paired_definition, rader};
  std::vector<Identity> identities;
  for (int factor = 2; factor < n; ++factor) {
    if (n % factor != 0) continue;
    const auto split = std::gcd(factor, n / factor) == 1 ? prime_factor : cooley_tukey;
    identities.emplace_back([=](Graph& graph, const Signal& x) { return split(graph, x, factor); });
  }
  if (n % 4 == 0) identities.emplace_back(split_radix);
  return identities;
}

// A real signal's y[n-f] is the conjugate of y[f]. Whichever was derived first stands for both, so
// that nothing needs the later half of the work.
Signal with_symmetry(Signal y) {
  const int n = length(y);
  const auto age = [](ComplexTerm z) { return std::max(z.re.node, z.im.node); };
  for (int f = 0; 2 * f <= n; ++f) {
    ComplexTerm& mirrored = y[(n - f) % n];
    if (&mirrored == &y[f]) y[f].im = {};
    if (age(mirrored) < age(y[f])) y[f] = conjugate(mirrored);
    mirrored = conjugate(y[f]);
  }
  return y;
}

Signal apply(const Identity& identity, Graph& graph, const Signal& x, bool is_real) {
  return is_real ? with_symmetry(identity(graph, x)) : identity(graph, x);
}

const Identity& cheapest_identity(int n, bool is_real) {
  static std::map<std::pair<int, bool>, Identity> cheapest;
  if (!cheapest.contains({n, is_real})) {
    const auto size = [=](const Identity& identity) {
      Graph trial;
      const Signal x = tabulate(
          n, [&](int) { return ComplexTerm{trial.input(), is_real ? Term{} : trial.input()}; });
      return std::ranges::count(trial.needed_by(apply(identity, trial, x, is_real)), true);
    };
    cheapest.emplace(std::pair(n, is_real), std::ranges::min(identities_for(n), {}, size));
  }
  return cheapest.at({n, is_real});
}

}  // namespace

Signal dft(Graph& graph, const Signal& x) {
  if (x.size() == 1) return x;
  const bool is_real = std::ranges::all_of(x, [](ComplexTerm z) { return z.im.scale == 0; });
  return apply(cheapest_identity(length(x), is_real), graph, x, is_real);
}

// The DFT matrix is symmetric. So this is a real signal's DFT with every edge of its graph
// reversed, once each bin is conjugated and counts for its mirror image too.
Signal dft_to_real(Graph& graph, const Signal& bins, int n) {
  Graph forward;
  const Signal y = dft(forward, tabulate(n, [&](int) { return ComplexTerm{forward.input(), {}}; }));
  std::vector<Term> flows(forward.nodes().size());
  const auto feed = [&](Term edge, Term flow) {
    if (edge.scale != 0) flows[edge.node] = graph.add(flows[edge.node], edge.scale * flow);
  };
  for (int f = 0; 2 * f <= n; ++f) {
    const int count = 2 * f % n == 0 ? 1 : 2;
    feed(y[f].re, count * bins[f].re);
    feed(y[f].im, -count * bins[f].im);
  }
  for (auto id = std::ssize(flows) - 1; id >= n; --id) {
    const Node& node = forward.nodes()[id];
    feed({1, node.left}, flows[id]);
    feed({node.factor, node.right}, flows[id]);
  }
  return tabulate(n, [&](int t) { return ComplexTerm{flows[t], {}}; });
}

}  // namespace genfft
