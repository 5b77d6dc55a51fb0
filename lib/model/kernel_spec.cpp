#include "lib/model/kernel_spec.hpp"

#include <algorithm>

#include "lib/model/occupancy.hpp"

namespace kilnfft::detail {
namespace {

std::string tile_name(const Schedule& schedule) {
  return "_" + to_string(schedule.radices) + "_l" + std::to_string(schedule.lanes);
}

}  // namespace

std::vector<int> RadixSet::list() const {
  std::vector<int> radices;
  for (int radix = 2; radix <= max_radix; ++radix) {
    if (contains(radix)) radices.push_back(radix);
  }
  return radices;
}

int KernelSpec::max_threads() const {
  if (is_fixed(family)) return schedule.threads;
  if (family == Family::tables) return table_kernel_threads;
  return max_threads_for(registers);
}

std::string KernelSpec::name() const {
  std::string text(family_names.at(static_cast<std::size_t>(family)));
  if (family == Family::tables) return text;
  text += precision == Precision::f32 ? "_f32_" : "_f64_";
  if (!is_fixed(family)) {
    int largest = max_radix;
    while (!repertoire.first.contains(largest) && !repertoire.inner.contains(largest)) --largest;
    return text + "to_" + std::to_string(largest);
  }

  text += std::to_string(schedule.length() * consumer.length()) + tile_name(schedule);
  if (is_fused(family)) text += tile_name(consumer);
  text += "_t" + std::to_string(schedule.threads) + "_r" + std::to_string(registers);
  if (schedule.input.step == Step::packed) text += "_packed";
  return text;
}

Schedule schedule_outline(Family family, Precision precision) {
  Schedule outline{.precision = precision};
  switch (family) {
    case Family::bluestein:
      outline.flow = Flow::round_trip;
      outline.input.step = outline.output.step = Step::chirp;
      break;
    case Family::chirp_in:
      outline.input = {Order::across, Step::chirp};
      outline.output.order = Order::across;
      break;
    case Family::convolve: outline.flow = Flow::round_trip; break;
    case Family::chirp_out:
      outline.flow = Flow::ascend;
      outline.input.order = Order::across;
      outline.output = {Order::across, Step::chirp};
      break;
    case Family::fused: outline.input.order = Order::across; break;
    case Family::cluster:
      outline.input.order = Order::across;
      outline.output = {Order::across, Step::scatter};
      break;
    default: break;
  }
  return outline;
}

Schedule consumer_outline(Family family, Precision precision) {
  return {.precision = precision,
          .input = {Order::across, family == Family::cluster ? Step::gathered : Step::direct},
          .output = {Order::across}};
}

}  // namespace kilnfft::detail
