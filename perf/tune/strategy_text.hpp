// A strategy as words: the names of its algorithms and kernels, and its other fields as numbers.
#pragma once

#include <optional>
#include <string>

#include "lib/passes/recipe.hpp"

namespace perf {

std::string strategy_text(const kilnfft::detail::Strategy& strategy);

// Nothing if this build lacks one of its kernels or algorithms, or has other fields.
std::optional<kilnfft::detail::Strategy> parse_strategy(const std::string& text);

}  // namespace perf
