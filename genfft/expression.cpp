#include "genfft/expression.hpp"

#include <cmath>
#include <utility>

namespace genfft {
namespace {

// Constants are long doubles a few roundings from exact; this is still far below a double's ulp.
constexpr long double tolerance = 1e-17L;

long double snapped(long double value) {
  const long double whole = std::round(value);
  return std::abs(value - whole) < tolerance ? whole : value;
}

// Which scale stays outside the sum: 1 if possible, since an output must end with it, and else
// the larger, so that the factor inside cannot magnify anything.
bool stays_outside(Term a, Term b) {
  const auto rank = [](Term term) {
    return std::tuple(term.scale == 1, std::abs(term.scale) == 1, std::abs(term.scale));
  };
  return rank(a) >= rank(b);
}

}  // namespace

Term Graph::input() {
  nodes_.emplace_back();
  return {1, static_cast<NodeId>(nodes_.size()) - 1};
}

Term Graph::add(Term a, Term b) {
  a.scale = snapped(a.scale);
  b.scale = snapped(b.scale);
  if (b.scale == 0) return a;
  if (a.scale == 0) return b;
  if (a.node == b.node) return {a.scale + b.scale, a.node};
  if (!stays_outside(a, b)) std::swap(a, b);

  const long double factor = snapped(b.scale / a.scale);
  if (factor == 1 && b.node < a.node) std::swap(a.node, b.node);
  const auto [sum, is_new] = known_sums_.try_emplace({a.node, b.node, static_cast<double>(factor)},
                                                     static_cast<NodeId>(nodes_.size()));
  if (is_new) nodes_.push_back({a.node, b.node, factor});
  return {a.scale, sum->second};
}

ComplexTerm Graph::multiply(std::complex<long double> constant, ComplexTerm z) {
  return {add(constant.real() * z.re, -constant.imag() * z.im),
          add(constant.real() * z.im, constant.imag() * z.re)};
}

std::vector<bool> Graph::needed_by(const std::vector<ComplexTerm>& results) const {
  std::vector<bool> needed(nodes_.size());
  for (const ComplexTerm& result : results) {
    for (const Term part : {result.re, result.im}) {
      if (part.scale != 0) needed[part.node] = true;
    }
  }
  for (auto id = std::ssize(nodes_) - 1; id >= 0; --id) {
    const Node& node = nodes_[id];
    if (node.is_input()) {
      needed[id] = true;
    } else if (needed[id]) {
      needed[node.left] = needed[node.right] = true;
    }
  }
  return needed;
}

}  // namespace genfft
