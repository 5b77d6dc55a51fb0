// The text form of a Problem: words in any order, of which only the lengths are required.
//
//     c2c | inv | r2c | c2r    f32 | f64 | f16 | bf16    LENGTHS    batch=LENGTHS    in-place
//     scale=NUMBER | norm=backward | norm=ortho | norm=forward
//
// LENGTHS are joined by x, slowest first. Each may carry strides, as LENGTH@INPUT:OUTPUT; one that
// does not is packed round the lengths after it.
#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <optional>
#include <ranges>
#include <span>
#include <sstream>

#include "kilnfft/error.hpp"
#include "kilnfft/problem.hpp"
#include "lib/problem/arrays.hpp"

namespace kilnfft {
namespace {

using detail::Packing;

// In the order of the enumerations.
using Names = std::span<const std::string_view>;
constexpr std::string_view kinds[] = {"c2c", "inv", "r2c", "c2r"};
constexpr std::string_view precisions[] = {"f32", "f64", "f16", "bf16"};
constexpr std::string_view placements[] = {"out-of-place", "in-place"};
constexpr std::string_view normalisations[] = {"norm=backward", "norm=ortho", "norm=forward"};

bool is_among(Names names, std::string_view word) { return std::ranges::count(names, word) > 0; }

template <class Enumeration>
Enumeration value_of(Names names, std::string_view word) {
  return static_cast<Enumeration>(std::ranges::find(names, word) - names.begin());
}

template <class Enumeration>
std::string name_of(Names names, Enumeration value) {
  const auto index = static_cast<std::size_t>(value);
  return std::string(index < names.size() ? names[index] : "?");
}

std::string lengths_text(const std::vector<Dimension>& dimensions, Packing& packing) {
  std::string text;
  for (const Dimension& dimension : dimensions | std::views::reverse) {
    std::string word = std::to_string(dimension.length);
    if (dimension != packing.next(dimension.length)) {
      word += "@" + std::to_string(dimension.input_stride);
      word += ":" + std::to_string(dimension.output_stride);
    }
    text.insert(0, text.empty() ? word : word + "x");
  }
  return text;
}

[[noreturn]] void refuse(const std::string& cause) {
  throw Error(ErrorCode::invalid_problem, cause);
}

template <class Number>
Number parse_number(std::string_view text) {
  Number number{};
  const auto [end, status] = std::from_chars(text.begin(), text.end(), number);
  if (status == std::errc::result_out_of_range)
    refuse("'" + std::string(text) + "' is out of range");
  if (status != std::errc{} || end != text.end()) {
    refuse("'" + std::string(text) + "' is not a " +
           (std::is_integral_v<Number> ? "whole number" : "number"));
  }
  return number;
}

Dimension parse_dimension(std::string_view text, Packing& packing) {
  const std::size_t at = text.find('@');
  Dimension dimension = packing.next(parse_number<std::int64_t>(text.substr(0, at)));
  if (at == std::string_view::npos) return dimension;
  const std::size_t colon = text.find(':', at);
  if (colon == std::string_view::npos) {
    refuse("'" + std::string(text) + "' needs both strides, as LENGTH@INPUT:OUTPUT");
  }
  dimension.input_stride = parse_number<std::int64_t>(text.substr(at + 1, colon - at - 1));
  dimension.output_stride = parse_number<std::int64_t>(text.substr(colon + 1));
  return dimension;
}

std::vector<Dimension> parse_lengths(std::string_view text, Packing& packing) {
  std::vector<Dimension> dimensions;
  for (std::size_t x = 0; x != std::string_view::npos; text = text.substr(0, x)) {
    x = text.rfind('x');
    dimensions.push_back(parse_dimension(text.substr(x + 1), packing));
  }
  std::ranges::reverse(dimensions);
  return dimensions;
}

// Each word sets one of these, once.
struct Words {
  std::optional<std::string> kind;
  std::optional<std::string> precision;
  std::optional<std::string> placement;
  std::optional<std::string> lengths;
  std::optional<std::string> batch;
  std::optional<std::string> scale;

  std::optional<std::string>& slot_for(const std::string& word) {
    if (is_among(kinds, word)) return kind;
    if (is_among(precisions, word)) return precision;
    if (is_among(placements, word)) return placement;
    if (word.starts_with("batch=")) return batch;
    if (word.starts_with("scale=") || is_among(normalisations, word)) return scale;
    if (word[0] == '-' || (word[0] >= '0' && word[0] <= '9')) return lengths;
    refuse("'" + word +
           "' is not one of c2c, inv, r2c, c2r, f32, f64, f16, bf16, in-place, batch=, scale=, "
           "norm=backward, norm=ortho, norm=forward or a length");
  }
};

Words split_words(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  Words words;
  std::istringstream stream(text);
  for (std::string word; stream >> word;) {
    std::optional<std::string>& slot = words.slot_for(word);
    if (slot) refuse("'" + word + "' comes after '" + *slot + "'; give only one");
    slot = word;
  }
  return words;
}

std::string after_equals(const std::string& word) { return word.substr(word.find('=') + 1); }

}  // namespace

bool detail::has_names(const Problem& problem) {
  return name_of(kinds, problem.kind) != "?" && name_of(precisions, problem.precision) != "?" &&
         name_of(placements, problem.placement) != "?";
}

std::string to_string(const Problem& problem) {
  Packing packing(problem.kind, problem.placement);
  std::string text =
      name_of(kinds, problem.kind) + " " + name_of(precisions, problem.precision) + " ";
  text += lengths_text(problem.axes, packing);
  if (!problem.loops.empty()) text += " batch=" + lengths_text(problem.loops, packing);
  if (problem.placement == Placement::in_place) text += " in-place";
  if (problem.scale != 1) {
    std::array<char, 32> digits{};
    text += " scale=";
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), problem.scale).ptr);
  }
  return text;
}

Problem parse_problem(std::string_view text) {
  try {
    const Words words = split_words(std::string(text));
    if (!words.lengths) refuse("it has no length");
    Problem problem;
    if (words.kind) problem.kind = value_of<Kind>(kinds, *words.kind);
    if (words.precision) problem.precision = value_of<Precision>(precisions, *words.precision);
    if (words.placement) problem.placement = value_of<Placement>(placements, *words.placement);
    Packing packing(problem.kind, problem.placement);
    problem.axes = parse_lengths(*words.lengths, packing);
    if (words.batch) problem.loops = parse_lengths(after_equals(*words.batch), packing);
    if (!words.scale) return problem;
    if (is_among(normalisations, *words.scale)) {
      return problem.with(value_of<Normalisation>(normalisations, *words.scale));
    }
    problem.scale = parse_number<double>(after_equals(*words.scale));
    return problem;
  } catch (const Error& error) {
    refuse("cannot read the problem \"" + std::string(text) + "\": " + error.what());
  }
}

}  // namespace kilnfft
