// The text form of a Problem: words in any order, of which only the lengths are required.
//
//     c2c | inv    f32 | f64    LENGTHS    batch=LENGTHS    in-place    scale=NUMBER
//
// LENGTHS are joined by x, slowest first. Each may carry strides, as LENGTH@INPUT:OUTPUT; one that
// does not is packed round the lengths after it.
#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <optional>
#include <ranges>
#include <sstream>

#include "kilnfft/error.hpp"
#include "kilnfft/problem.hpp"

namespace kilnfft {
namespace {

// The stride of a dimension packed round the earlier ones. Validation reports an overflow.
class Packing {
 public:
  Dimension next(std::int64_t length) {
    const Dimension dimension{length, stride_, stride_};
    if (__builtin_mul_overflow(stride_, std::max<std::int64_t>(length, 1), &stride_)) {
      stride_ = INT64_MAX;
    }
    return dimension;
  }

 private:
  std::int64_t stride_ = 1;
};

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
    if (word == "c2c" || word == "inv") return kind;
    if (word == "f32" || word == "f64") return precision;
    if (word == "in-place" || word == "out-of-place") return placement;
    if (word.starts_with("batch=")) return batch;
    if (word.starts_with("scale=")) return scale;
    if (word[0] == '-' || (word[0] >= '0' && word[0] <= '9')) return lengths;
    refuse("'" + word + "' is not one of c2c, inv, f32, f64, in-place, batch=, scale= or a length");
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

Problem Problem::packed(const std::vector<std::int64_t>& lengths, std::int64_t batch,
                        Precision precision) {
  Problem problem{.precision = precision};
  Packing packing;
  for (const std::int64_t length : lengths | std::views::reverse) {
    problem.axes.push_back(packing.next(length));
  }
  std::ranges::reverse(problem.axes);
  problem.loops = {packing.next(batch)};
  return problem;
}

std::string to_string(const Problem& problem) {
  Packing packing;
  std::string text = problem.kind == Kind::forward ? "c2c" : "inv";
  text += problem.precision == Precision::f32 ? " f32 " : " f64 ";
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
    if (words.kind == "inv") problem.kind = Kind::inverse;
    if (words.precision == "f64") problem.precision = Precision::f64;
    if (words.placement == "in-place") problem.placement = Placement::in_place;
    if (words.scale) problem.scale = parse_number<double>(after_equals(*words.scale));
    Packing packing;
    problem.axes = parse_lengths(*words.lengths, packing);
    if (words.batch) problem.loops = parse_lengths(after_equals(*words.batch), packing);
    return problem;
  } catch (const Error& error) {
    refuse("cannot read the problem \"" + std::string(text) + "\": " + error.what());
  }
}

}  // namespace kilnfft
