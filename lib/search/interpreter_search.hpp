// Finds an interpreter's schedule for one pass. It ranks sets of radices by their instructions, and
// then climbs from the best, varying one choice at a time.
#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "lib/search/predict.hpp"

namespace kilnfft::detail {

// The sets of fewest instructions, each in an order that the kernel can run.
using LeadingRadices = SmallList<Radices, 4>;

// An outline in which every radix is an inner one.
inline constexpr Schedule all_staged{.input = {.path = Path::staged},
                                     .output = {.path = Path::staged}};

class RadixRanking {
 public:
  explicit RadixRanking(const CostModel& model) : model_(model) {}

  RadixSet radices_dividing(std::int64_t length);
  // For a schedule of one axis, like `outline`.
  const LeadingRadices& leading(const KernelSpec& kernel, const Schedule& outline,
                                std::int64_t length);

 private:
  const CostModel& model_;
  int divided_ = 0;  // the last length that was asked about
  RadixSet divisors_;
  std::map<std::tuple<const KernelSpec*, std::int64_t, Flow, bool, bool>, LeadingRadices> known_;
};

// The direct path takes the distance between a butterfly's legs in 32 bits, and a box all offsets.
bool reaches(const Schedule& schedule, const PassTraffic& request);

class InterpreterSearch {
 public:
  // Is shown each schedule that is tried, and returns its time.
  using Judge = std::function<double(const Leaf&, const Demand&)>;

  // The schedule is like `outline`, and of `length` points unless that is a box.
  InterpreterSearch(const CostModel& model, RadixRanking& ranking, const KernelSpec& kernel,
                    const PassTraffic& request, const Schedule& outline, std::int64_t length);

  [[nodiscard]] bool has_radices() const { return point_.axes.size() == outline_.rank(); }
  // Whether another kernel has the leading ones too.
  [[nodiscard]] bool could_start_on(const KernelSpec& other) const;
  // Tries the leading radices in a few blocks.
  void probe(const Judge& judge);
  // Tries the rest. The judge need not be the probe's.
  void refine(const Judge& judge);

  // Of the best so far.
  [[nodiscard]] const Leaf& leaf() const { return leaf_; }
  [[nodiscard]] const Demand& demand() const { return demand_; }
  [[nodiscard]] double microseconds() const { return microseconds_; }

 private:
  static constexpr int most_remembered = 16;

  // A block is given by its places among the choices, so that it adapts to the radices.
  struct Point {
    SmallList<Radices, device::max_box_axes> axes;
    int lanes = 1;
    int threads = 0;

    bool operator==(const Point&) const = default;
  };

  [[nodiscard]] bool fill_radices(const Point& point, Schedule& schedule) const;
  // Moves there if that is faster, and says so.
  bool attempt(const Point& point, const Judge& judge);
  bool vary(int Point::* choice, int count, const Judge& judge);
  void vary_radices(const Judge& judge);
  void vary_orders(const Judge& judge);

  const CostModel* model_;
  const PassTraffic* request_;
  Schedule outline_;
  SmallList<const LeadingRadices*, device::max_box_axes> leading_;
  Point point_;
  Leaf leaf_;
  SmallList<int, 8> lanes_;  // the choices that its radices have
  int thread_choices_ = 4;
  SmallList<std::uint64_t, most_remembered> tried_;  // a digest of each schedule
  Demand demand_;
  double microseconds_ = never;
};

}  // namespace kilnfft::detail
