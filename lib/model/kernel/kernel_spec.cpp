#include "lib/model/kernel/kernel_spec.hpp"

#include <tuple>

#include "lib/model/kernel/occupancy.hpp"

namespace kilnfft::detail {
namespace {

std::string tile_name(const Schedule& schedule) {
  return "_" + radices_text(schedule, "by") + "_l" + std::to_string(schedule.lanes);
}

constexpr Side along{Order::along};
constexpr Side across{Order::across};

Schedule rows_outline(Variant variant) {
  return {.input = {Order::along, merges(variant) ? Step::paired : Step::direct},
          .output = {Order::along, splits(variant) ? Step::paired : Step::direct}};
}

Schedule box_outline(Variant variant, int rank) {
  Schedule box = rows_outline(variant);
  (merges(variant) ? box.input : box.output).order = Order::across;
  box.arrangement = Arrangement::box;
  for (int axis = 0; axis < rank; ++axis) box.axis_digits.push_back(0);
  return box;
}

// The producer's and the consumer's.
std::pair<Schedule, Schedule> outlines(Family family, Variant variant) {
  constexpr Side chirped_row{Order::along, Step::chirp};
  constexpr Side chirped_column{Order::across, Step::chirp};
  constexpr Side paired{Order::across, Step::paired};
  constexpr Schedule columns{.input = across, .output = across};
  // The first and the last pass of a long row.
  Schedule opening{.input = across, .output = along};
  Schedule closing = columns;
  if (merges(variant))
    opening = {.input = paired, .output = along, .arrangement = Arrangement::mirrored};
  if (splits(variant))
    closing = {.input = across, .output = paired, .arrangement = Arrangement::mirrored};
  const auto with_columns = [&](const Schedule& inner) {
    return merges(variant) ? std::pair(columns, inner) : std::pair(inner, columns);
  };
  switch (family) {
    case Family::columns: return {closing, {}};
    case Family::opening: return {opening, {}};
    case Family::plane: return {box_outline(variant, 2), {}};
    case Family::volume: return {box_outline(variant, 3), {}};
    case Family::bluestein:
      return {{.flow = Flow::round_trip, .input = chirped_row, .output = chirped_row}, {}};
    case Family::chirp_in: return {{.input = chirped_column, .output = across}, {}};
    case Family::convolve: return {{.flow = Flow::round_trip}, {}};
    case Family::chirp_out:
      return {{.flow = Flow::ascend, .input = across, .output = chirped_column}, {}};
    case Family::fused: return {opening, closing};
    case Family::fused_plane: return with_columns(rows_outline(variant));
    case Family::fused_volume: return with_columns(box_outline(variant, 2));
    case Family::cluster:
      return {{.input = across, .output = {Order::across, Step::scatter}},
              {.input = {Order::across, Step::gathered}, .output = across}};
    default: return {rows_outline(variant), {}};
  }
}

}  // namespace

std::vector<int> RadixSet::list() const {
  std::vector<int> radices;
  for (int radix = 2; radix <= max_radix; ++radix) {
    if (contains(radix)) radices.push_back(radix);
  }
  return radices;
}

bool has_variant(Family family, Variant variant) {
  switch (family) {
    case Family::rows:
    case Family::fused: return true;
    case Family::columns:
      return variant == Variant::plain || variant == Variant::r2c || variant == Variant::general;
    case Family::opening:
      return variant == Variant::plain || variant == Variant::c2r || variant == Variant::general;
    case Family::plane:
    case Family::volume:
    case Family::fused_plane:
    case Family::fused_volume: return variant != Variant::general;
    case Family::cluster:
    case Family::convolve:
    case Family::any_convolution: return variant == Variant::plain;
    default: return variant == Variant::plain || variant == Variant::general;
  }
}

bool KernelSpec::converts(Format input, Format output) const {
  const Format own{.is_narrow = is_narrow(variant)};
  return variant == Variant::general || (input == own && output == own);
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
  if (family == Family::exchange) return text + "pairs";
  if (variant != Variant::plain) {
    text += std::string(variant_names.at(static_cast<std::size_t>(variant))) + "_";
  }
  if (is_lone) text += "lone_";
  if (!is_fixed(family)) {
    RadixSet radices = repertoire.first;
    return text + "to_" +
           std::to_string((radices |= repertoire.inner).largest_below(max_radix + 1));
  }

  text += std::to_string(points()) + tile_name(schedule);
  if (is_fused(family)) text += tile_name(consumer);
  text += "_t" + std::to_string(schedule.threads) + "_r" + std::to_string(registers);
  if (schedule.is_packed()) text += "_packed";
  return text;
}

KernelSpec kernel_outline(Family family, Precision precision, Variant variant) {
  KernelSpec kernel{.family = family, .precision = precision, .variant = variant};
  std::tie(kernel.schedule, kernel.consumer) = outlines(family, variant);
  kernel.schedule.precision = precision;
  if (is_fused(family)) kernel.consumer.precision = precision;
  return kernel;
}

}  // namespace kilnfft::detail
