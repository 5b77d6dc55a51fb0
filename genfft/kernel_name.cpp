#include "genfft/kernel_name.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <span>
#include <sstream>
#include <stdexcept>

#include "genfft/codelet.hpp"
#include "lib/model/kernel/candidates.hpp"
#include "lib/model/kernel/layout.hpp"
#include "lib/model/kernel/occupancy.hpp"

namespace genfft {
namespace {

using namespace kilnfft::detail;

void require(bool condition, const std::string& cause) {
  if (!condition) throw std::invalid_argument(cause);
}

void read_tile(Schedule& schedule, const std::string& radices, const std::string& lanes) {
  std::int64_t points = schedule.lanes = std::stoi(lanes);
  std::istringstream axes(std::regex_replace(radices, std::regex("by"), " "));
  int rank = 0;
  for (std::string axis; axes >> axis; ++rank) {
    std::istringstream stream(axis);
    int digits = 0;
    for (std::string radix; std::getline(stream, radix, 'x'); ++digits) {
      require(digits < kilnfft::device::max_radices &&
                  schedule.radices.size() < kilnfft::device::max_box_radices,
              "it has too many radices");
      schedule.radices.push_back(codelet_for({std::stoi(radix)}).key.radix);
      points *= schedule.radices.back();
    }
    if (schedule.is_box() && rank < schedule.rank()) schedule.axis_digits[rank] = digits;
  }
  require(rank == schedule.rank(), fmt::format("its tile must have {} axes", schedule.rank()));
  require(schedule.arrangement != Arrangement::mirrored || schedule.lanes % 2 == 0,
          "mirrored lanes come in pairs");
  require(points > 0 && points <= max_tile_points, "its tile must have 1 to 32767 points");
}

void check_buildable(const KernelSpec& kernel) {
  for (const Schedule* schedule : {&kernel.schedule, &kernel.consumer}) {
    if (schedule->radices.empty()) continue;
    require(
        schedule->threads > 0 && schedule->threads % warp_size == 0 && schedule->threads <= 1024,
        "its threads must be a multiple of 32, up to 1024");
    require(kernel.registers >= 24 && kernel.registers <= 255, "its registers must be 24 to 255");
    require(resident_blocks(h200(), schedule->threads, kernel.registers,
                            shared_bytes_bound(*schedule)) > 0,
            "its block does not fit a multiprocessor");
    require(schedule->threads >= least_threads_for_sweeps(*schedule),
            "it has too few threads for its lanes");
    const bool is_chirped = has_chirp(schedule->input.step) || has_chirp(schedule->output.step);
    require(!is_chirped || schedule->radices[0] % 2 == 0, "its first radix must be even");
    require(schedule->flow != Flow::round_trip ||
                schedule->radices.size() <= kilnfft::device::max_convolution_radices,
            "it has too many radices for a convolution");
    require(!schedule->is_packed() ||
                (kernel.family == Family::rows && kernel.variant != Variant::general &&
                 schedule->radices.size() == 1 && schedule->lanes == schedule->threads),
            "only rows can be packed, with one radix and a thread for each lane");
  }
  require(is_fused(kernel.family) != kernel.consumer.radices.empty(),
          "a fused or cluster kernel has two tiles, and any other has one");
  if (kernel.family == Family::cluster) {
    const int blocks = cluster_blocks(kernel.schedule, kernel.consumer);
    require(
        kernel.schedule.radices.size() == 1 && blocks > 1 && blocks <= h200().max_cluster_blocks(),
        "a cluster scatters by one radix, and its two tiles must each cut the row in 2 to 8");
  }
}

}  // namespace

Family parse_family(const std::string& word) {
  const auto names = std::span(family_names).first(static_cast<std::size_t>(Family::exchange));
  const auto found = std::ranges::find(names, word);
  require(found != names.end(),
          fmt::format("'{}' is not one of the families {}", word, fmt::join(names, ", ")));
  return static_cast<Family>(found - names.begin());
}

Variant parse_variant(const std::string& word, Family family, kilnfft::Precision precision) {
  std::vector<std::string_view> offered;
  for (std::size_t i = 0; i < variant_names.size(); ++i) {
    const auto variant = static_cast<Variant>(i);
    const bool is_possible = !is_narrow(variant) || precision == kilnfft::Precision::f32;
    if (!has_variant(family, variant) || !is_possible) continue;
    if (word == variant_names.at(i)) return variant;
    offered.push_back(variant_names.at(i));
  }
  throw std::invalid_argument(
      fmt::format("'{}' is not one of this family's variants, {}", word, fmt::join(offered, ", ")));
}

void check_may_be_lone(Family family) {
  require(family == Family::rows || family == Family::columns, "only rows and columns can be lone");
}

kilnfft::Precision parse_precision(const std::string& word) {
  require(word == "f32" || word == "f64", fmt::format("'{}' is not f32 or f64", word));
  return word == "f32" ? kilnfft::Precision::f32 : kilnfft::Precision::f64;
}

KernelSpec parse_kernel_name(const std::string& name) {
  static const std::string tile = R"(_((?:\d{1,3}(?:x|by))*\d{1,3})_l(\d{1,5}))";
  static const std::regex form(
      R"(([a-z_]+)_(f32|f64)_(?:(?!lone)([a-z][a-z2_]*?[a-z])_)?(lone_)?\d+)" + tile +
      "(?:" + tile + R"()?_t(\d{1,4})_r(\d{1,3})(_packed)?)");
  std::smatch part;
  require(name.size() < 100 && std::regex_match(name, part, form),
          fmt::format("'{}' is not a kernel's name, such as rows_f32_256_16x16_l8_t128_r64", name));

  const Family family = parse_family(part[1]);
  const kilnfft::Precision precision = parse_precision(part[2]);
  require(is_fixed(family), "only a kernel of a fixed family can be pinned");
  KernelSpec kernel = kernel_outline(
      family, precision, parse_variant(part[3].matched ? part.str(3) : "plain", family, precision));
  kernel.is_lone = part[4].matched;
  if (kernel.is_lone) check_may_be_lone(family);
  kernel.registers = std::stoi(part[10]);
  kernel.schedule.threads = std::stoi(part[9]);
  if (part[11].matched) kernel.schedule = with_packed_steps(kernel.schedule);
  read_tile(kernel.schedule, part[5], part[6]);
  if (part[7].matched) {
    kernel.consumer.threads = kernel.schedule.threads;
    read_tile(kernel.consumer, part[7], part[8]);
  }
  check_buildable(kernel);
  require(kernel.name() == name, fmt::format("its radices make it {}", kernel.name()));
  return kernel;
}

}  // namespace genfft
