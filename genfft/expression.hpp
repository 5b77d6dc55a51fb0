// Linear expressions as a graph that simplifies itself while it is built.
//
// A constant factor is never applied: it rides along in a Term until a sum absorbs it,
//     a*x + b*y  =  a * (x + (b/a)*y),
// so every sum is one addition or one fused multiply-add, and products cost nothing.
#pragma once

#include <complex>
#include <map>
#include <tuple>
#include <vector>

namespace genfft {

using NodeId = int;

// left + factor * right, or an input when it has no operands.
struct Node {
  static constexpr NodeId none = -1;

  NodeId left = none;
  NodeId right = none;
  long double factor = 0;

  [[nodiscard]] bool is_input() const { return right == none; }
};

// scale * node. The default is zero.
struct Term {
  long double scale = 0;
  NodeId node = Node::none;
};

inline Term operator*(long double factor, Term term) { return {factor * term.scale, term.node}; }
inline Term operator-(Term term) { return -1 * term; }

struct ComplexTerm {
  Term re;
  Term im;
};

inline ComplexTerm operator-(ComplexTerm z) { return {-z.re, -z.im}; }
inline ComplexTerm conjugate(ComplexTerm z) { return {z.re, -z.im}; }
inline ComplexTerm times_minus_i(ComplexTerm z) { return {z.im, -z.re}; }

// Operands always precede their users, and equal sums share a node.
class Graph {
 public:
  Term input();
  Term add(Term a, Term b);

  ComplexTerm add(ComplexTerm a, ComplexTerm b) { return {add(a.re, b.re), add(a.im, b.im)}; }
  ComplexTerm subtract(ComplexTerm a, ComplexTerm b) { return add(a, -b); }
  ComplexTerm multiply(std::complex<long double> constant, ComplexTerm z);

  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  // For each node, whether it is an input or any of these depends on it.
  [[nodiscard]] std::vector<bool> needed_by(const std::vector<ComplexTerm>& results) const;

 private:
  std::vector<Node> nodes_;
  std::map<std::tuple<NodeId, NodeId, double>, NodeId> known_sums_;
};

}  // namespace genfft
