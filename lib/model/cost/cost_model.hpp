// Predicts how long a launch takes. genfft and the planner both choose by this.
//
// A tile makes demands on instruction issue, the load/store unit, L2, DRAM, room in L1 for its
// loads in flight, and time itself, as a chain of latencies that only other resident blocks can
// hide. The static part counts them and prices them; a cost table corrects that for each kernel;
// and the launch runs at the pace of their soft maximum.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "lib/model/cost/cost_table.hpp"
#include "lib/model/cost/footprint.hpp"
#include "lib/model/cost/traffic.hpp"

namespace kilnfft::detail {

inline constexpr double never = std::numeric_limits<double>::infinity();

// Of all of a pass's tiles.
struct Demand {
  double tiles = 0;
  // In cycles of one multiprocessor:
  double issue = 0;
  double load_store = 0;
  double latency = 0;
  double cold_start = 0;  // once, for code and tables to come from DRAM
  double refetch = 0;     // more of that, if the instruction cache has lost the code
  double code = 0;        // its instructions
  double lookups = 0;     // of tables, one after another
  // In bytes:
  double tables = 0;  // that one tile reads
  double l1 = 0;      // that its loads occupy
  double l2 = 0;
  double dram = 0;
  double passing = 0;    // more of DRAM, if L2 cannot hold a fused launch's intermediate
  int shared_bytes = 0;  // of one tile
  Bodies bodies;
  int cluster_blocks = 1;  // that share a box
};

Demand operator+(const Demand& a, const Demand& b);

class CostModel {
 public:
  // `instructions` holds each radix's codelet's. Any kernel that is not both among `kernels` and in
  // the table gets the static estimate.
  CostModel(const CostTable& table, std::span<const int> instructions,
            std::span<const KernelSpec> kernels = {});

  // By increasing points().
  [[nodiscard]] std::span<const KernelSpec> kernels_of(Family family, Precision precision) const {
    return families_[static_cast<int>(family)][static_cast<int>(precision)];
  }

  [[nodiscard]] Demand demand(const KernelSpec& kernel, const Schedule& schedule,
                              const Traffic& traffic) const;
  // For each point, in an inner stage: enough to rank sets of radices.
  [[nodiscard]] double point_instructions(const KernelSpec& kernel, int radix) const;

  // Of all the times that it is launched, its footprint aside; `never` if its block does not fit
  // the device.
  [[nodiscard]] double microseconds(const KernelSpec& kernel, int threads, const Demand& demand,
                                    const Occasion& occasion = {}) const;
  // The same for two passes in one launch, through L2 or in a cluster.
  [[nodiscard]] double microseconds(const KernelSpec& kernel, int threads, const Demand& producer,
                                    const Demand& consumer, const Occasion& occasion = {}) const;

  [[nodiscard]] Footprint footprint(const KernelSpec& kernel, const Demand& demand,
                                    const Occasion& occasion) const;

  // What no recipe of so many passes beats: its launches and the memory system alone.
  [[nodiscard]] double least_microseconds(const Bulk& data, int passes,
                                          const Occasion& occasion) const;

  [[nodiscard]] const KernelFactors& factors_of(const KernelSpec& kernel) const;

  DeviceDescription device;
  Ceilings ceilings;
  Prices prices;
  std::vector<KernelFactors> factors;  // of each of the kernels

 private:
  // `width` is the share of the multiprocessors that a launch uses.
  [[nodiscard]] double with_launches(double microseconds, double width,
                                     const Occasion& occasion) const;

  std::span<const int> instructions_;
  std::span<const KernelSpec> kernels_;
  std::vector<std::array<std::span<const KernelSpec>, 2>> families_{family_rows.size()};
};

}  // namespace kilnfft::detail
