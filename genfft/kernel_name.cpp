#include "genfft/kernel_name.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <sstream>
#include <stdexcept>

#include "genfft/codelet.hpp"
#include "lib/model/layout.hpp"
#include "lib/model/occupancy.hpp"

namespace genfft {
namespace {

using namespace kilnfft::detail;

void require(bool condition, const std::string& cause) {
  if (!condition) throw std::invalid_argument(cause);
}

void read_tile(Schedule& schedule, const std::string& radices, const std::string& lanes) {
  std::istringstream stream(radices);
  std::int64_t points = schedule.lanes = std::stoi(lanes);
  for (std::string radix; std::getline(stream, radix, 'x');) {
    require(schedule.radices.size() < kilnfft::device::max_radices, "it has too many radices");
    schedule.radices.push_back(codelet_for({std::stoi(radix)}).key.radix);
    points *= schedule.radices.back();
  }
  require(points > 0 && points < (1 << 15), "its tile must have 1 to 32767 points");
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
    const bool is_chirped = has_chirp(schedule->input.step) || has_chirp(schedule->output.step);
    require(!is_chirped || schedule->radices[0] % 2 == 0, "its first radix must be even");
    require(schedule->flow != Flow::round_trip ||
                schedule->radices.size() <= kilnfft::device::max_convolution_radices,
            "it has too many radices for a convolution");
    require(schedule->input.step != Step::packed ||
                (kernel.family == Family::rows && schedule->radices.size() == 1 &&
                 schedule->lanes == schedule->threads),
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
  const auto* found = std::ranges::find(family_names, word);
  require(found < family_names.end() - 1,
          fmt::format("'{}' is not one of the families {}", word,
                      fmt::join(family_names.begin(), family_names.end() - 1, ", ")));
  return static_cast<Family>(found - family_names.begin());
}

kilnfft::Precision parse_precision(const std::string& word) {
  require(word == "f32" || word == "f64", fmt::format("'{}' is not f32 or f64", word));
  return word == "f32" ? kilnfft::Precision::f32 : kilnfft::Precision::f64;
}

KernelSpec parse_kernel_name(const std::string& name) {
  static const std::regex form(
      R"(([a-z_]+)_(f32|f64)_\d+_((?:\d{1,3}x)*\d{1,3})_l(\d{1,5})(?:_((?:\d{1,3}x)*\d{1,3})_l(\d{1,4}))?)"
      R"(_t(\d{1,4})_r(\d{1,3})(_packed)?)");
  std::smatch part;
  require(name.size() < 100 && std::regex_match(name, part, form),
          fmt::format("'{}' is not a kernel's name, such as rows_f32_256_16x16_l8_t128_r64", name));

  KernelSpec kernel{.family = parse_family(part[1]),
                    .precision = parse_precision(part[2]),
                    .registers = std::stoi(part[8])};
  require(is_fixed(kernel.family), "only a kernel of a fixed family can be pinned");
  Schedule& schedule = kernel.schedule;
  schedule = schedule_outline(kernel.family, kernel.precision);
  schedule.threads = std::stoi(part[7]);
  if (part[9].matched) schedule.input.step = schedule.output.step = Step::packed;
  if (part[5].matched) {
    kernel.consumer = consumer_outline(kernel.family, kernel.precision);
    kernel.consumer.threads = schedule.threads;
    read_tile(kernel.consumer, part[5], part[6]);
  }
  read_tile(schedule, part[3], part[4]);
  check_buildable(kernel);
  require(kernel.name() == name, fmt::format("its radices make it {}", kernel.name()));
  return kernel;
}

}  // namespace genfft
