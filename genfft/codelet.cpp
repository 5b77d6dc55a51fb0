#include "genfft/codelet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>

#include "genfft/dft.hpp"

namespace genfft {
namespace {

Codelet derive(CodeletKey key) {
  Graph graph;
  Signal x(key.radix);
  for (int t = 0; t < key.input_values() / 2; ++t) x[t] = {graph.input(), graph.input()};

  Codelet codelet{.key = key, .nodes = {}, .outputs = {}};
  for (const ComplexTerm& bin : dft(graph, x)) {
    for (const Term part : {bin.re, bin.im}) {
      if (part.scale != 1) throw std::logic_error("a codelet's output was left with a scale");
      codelet.outputs.push_back(part.node);
    }
  }
  codelet.nodes = graph.nodes();
  return codelet;
}

// How often each value is read; being an output counts as a read that never happens.
std::vector<int> read_counts(const Codelet& codelet) {
  std::vector<int> reads(codelet.nodes.size());
  for (const NodeId output : codelet.outputs) ++reads[output];
  for (const Node& node : codelet.nodes) {
    if (node.is_input()) continue;
    ++reads[node.left];
    ++reads[node.right];
  }
  return reads;
}

// Follows the derivation's order, whose recursion already works on one part at a time, except that
// an instruction goes first as soon as it is the last reader of an operand: it needs no new
// register.
std::vector<NodeId> frugal_order(const Codelet& codelet) {
  const std::vector<Node>& nodes = codelet.nodes;
  std::vector<int> reads_left = read_counts(codelet);
  std::vector<std::vector<NodeId>> readers(nodes.size());
  std::vector<int> missing_operands(nodes.size());
  std::set<NodeId> ready;
  for (NodeId id = 0; id < std::ssize(nodes); ++id) {
    if (nodes[id].is_input()) {
      ready.insert(id);
      continue;
    }
    missing_operands[id] = 2;
    readers[nodes[id].left].push_back(id);
    readers[nodes[id].right].push_back(id);
  }

  const auto needs_no_register = [&](NodeId id) {
    const Node& node = nodes[id];
    return node.is_input() || reads_left[node.left] == 1 || reads_left[node.right] == 1;
  };
  std::vector<NodeId> order;
  while (!ready.empty()) {
    const auto frugal = std::ranges::find_if(ready, needs_no_register);
    const NodeId id = ready.extract(frugal == ready.end() ? ready.begin() : frugal).value();
    order.push_back(id);
    if (!nodes[id].is_input()) {
      --reads_left[nodes[id].left];
      --reads_left[nodes[id].right];
    }
    for (const NodeId reader : readers[id]) {
      if (--missing_operands[reader] == 0) ready.insert(reader);
    }
  }
  return order;
}

Codelet reordered(const Codelet& codelet, const std::vector<NodeId>& order) {
  Codelet result{.key = codelet.key, .nodes = {}, .outputs = {}};
  std::vector<NodeId> renamed(order.size());
  for (const NodeId id : order) {
    Node node = codelet.nodes[id];
    if (!node.is_input()) node = {renamed[node.left], renamed[node.right], node.factor};
    renamed[id] = static_cast<NodeId>(result.nodes.size());
    result.nodes.push_back(node);
  }
  for (const NodeId output : codelet.outputs) result.outputs.push_back(renamed[output]);
  return result;
}

}  // namespace

int Codelet::peak_live_values() const {
  std::vector<int> reads_left = read_counts(*this);
  int live = 0;
  int peak = 0;
  for (const Node& node : nodes) {
    if (!node.is_input()) {
      if (--reads_left[node.left] == 0) --live;
      if (--reads_left[node.right] == 0) --live;
    }
    peak = std::max(peak, ++live);
  }
  return peak;
}

const Codelet& codelet_for(CodeletKey key) {
  if (key.radix < min_radix || key.radix > max_radix) {
    throw std::invalid_argument(
        fmt::format("radix {} is outside the range {} to {}", key.radix, min_radix, max_radix));
  }
  static std::map<CodeletKey, Codelet> codelets;
  if (!codelets.contains(key)) {
    const Codelet derived = derive(key);
    codelets.emplace(key, reordered(derived, frugal_order(derived)));
  }
  return codelets.at(key);
}

}  // namespace genfft
