#include "lib/model/schedule.hpp"

#include "lib/model/number_theory.hpp"

namespace kilnfft::detail {

int cluster_blocks(const Schedule& producer, const Schedule& consumer) {
  const int blocks = ceil_div(producer.length(), consumer.lanes);
  return blocks == ceil_div(consumer.length(), producer.lanes) ? blocks : 0;
}

std::string to_string(const Radices& radices) {
  std::string text;
  for (const int radix : radices) text += (text.empty() ? "" : "x") + std::to_string(radix);
  return text;
}

}  // namespace kilnfft::detail
