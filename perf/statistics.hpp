// Statistics of timings.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace perf {

// The value that this share of them lie below. There must be some.
inline double quantile(std::vector<double> values, double share) {
  const auto place = static_cast<std::size_t>(share * static_cast<double>(values.size()));
  std::ranges::sort(values);
  return values[std::min(place, values.size() - 1)];
}

inline double mean(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

template <class Measure>
double median_of(int repeats, Measure measure) {
  std::vector<double> values(repeats);
  std::ranges::generate(values, measure);
  return quantile(std::move(values), 0.5);
}

}  // namespace perf
