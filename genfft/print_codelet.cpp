#include "genfft/print_codelet.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

namespace genfft {
namespace {

std::string value_name(const Codelet& codelet, NodeId id) {
  const int inputs = codelet.key.input_values();
  return id < inputs ? fmt::format("x{}{}", id / 2, id % 2 == 0 ? 'r' : 'i')
                     : fmt::format("t{}", id - inputs);
}

double magnitude(const Node& node) { return static_cast<double>(std::abs(node.factor)); }

// The distinct constants, numbered in increasing order.
std::map<double, int> constants_of(const Codelet& codelet) {
  std::map<double, int> constants;
  for (const Node& node : codelet.nodes) {
    if (!node.is_input() && magnitude(node) != 1) constants.emplace(magnitude(node), 0);
  }
  int next = 0;
  for (auto& [value, number] : constants) number = next++;
  return constants;
}

std::string expression(const Codelet& codelet, const Node& node,
                       const std::map<double, int>& constants) {
  const std::string left = value_name(codelet, node.left);
  const std::string right = value_name(codelet, node.right);
  const bool negative = node.factor < 0;
  if (magnitude(node) == 1) return fmt::format("{} {} {}", left, negative ? '-' : '+', right);
  return fmt::format("fma({}k{}, {}, {})", negative ? "-" : "", constants.at(magnitude(node)),
                     right, left);
}

}  // namespace

std::string print_codelet(const Codelet& codelet) {
  const auto [radix, is_half] = codelet.key;
  std::string text = fmt::format(
      "#ifndef KILNFFT_{guard}_{radix}\n"
      "#define KILNFFT_{guard}_{radix}\n"
      "// Radix {radix}{note}: {instructions} instructions, at most {live} live values.\n"
      "template <class Real>\n"
      "KILNFFT_DEVICE void {name}(Complex<Real> (&v)[{radix}]) {{\n",
      fmt::arg("radix", radix), fmt::arg("guard", is_half ? "DFT_OF_HALF" : "DFT"),
      fmt::arg("name", is_half ? "dft_of_half" : "dft"),
      fmt::arg("note", is_half ? ", second half zero" : ""),
      fmt::arg("instructions", codelet.instructions()),
      fmt::arg("live", codelet.peak_live_values()));

  const std::map<double, int> constants = constants_of(codelet);
  for (const auto& [value, number] : constants) {
    text += fmt::format("  constexpr Real k{} = Real({});\n", number, value);
  }
  for (int t = 0; t < codelet.key.input_values() / 2; ++t) {
    text += fmt::format("  const Real x{0}r = v[{0}].re, x{0}i = v[{0}].im;\n", t);
  }
  for (NodeId id = codelet.key.input_values(); id < std::ssize(codelet.nodes); ++id) {
    text += fmt::format("  const Real {} = {};\n", value_name(codelet, id),
                        expression(codelet, codelet.nodes[id], constants));
  }
  for (std::size_t part = 0; part < codelet.outputs.size(); part += 2) {
    text +=
        fmt::format("  v[{}] = {{{}, {}}};\n", part / 2, value_name(codelet, codelet.outputs[part]),
                    value_name(codelet, codelet.outputs[part + 1]));
  }
  return text + "}\n#endif\n";
}

}  // namespace genfft
