// Where a box's elements lie, and which of them each stage takes.
#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "lib/model/kernel/box.hpp"
#include "lib/model/kernel/box_lists.hpp"
#include "lib/model/kernel/number_theory.hpp"
#include "lib/model/kernel/occupancy.hpp"

namespace kilnfft::detail {

// Where an element is, and where its partner in a pairing is. Each dimension adds its own part.
struct Site {
  int position = 0;
  int offset = 0;
  int index = 0;  // along the rows
  int twiddles = 0;
  int far_position = 0;
  int far_offset = 0;
  int lead = 0;  // over its partner, in natural order
  int legs = 0;
  int start = 0;  // along the line that its run crosses

  friend Site operator+(const Site& a, const Site& b) {
    return {a.position + b.position,
            a.offset + b.offset,
            a.index + b.index,
            a.twiddles + b.twiddles,
            a.far_position + b.far_position,
            a.far_offset + b.far_offset,
            a.lead + b.lead,
            a.legs + b.legs,
            a.start + b.start};
  }
};
using Sites = std::vector<Site>;

// Until its list is made, a position has its block's rank above these bits.
inline constexpr int position_bits = 16;

// Which part of a box a block has.
struct Portion {
  int members = 1;
  int rank = 0;
};

// Every sum of a site from each of the lines, the first of which changes fastest.
inline Sites sums_of(std::span<const Sites> lines) {
  Sites sums{{}};
  for (const Sites& line : lines) {
    Sites longer;
    longer.reserve(sums.size() * line.size());
    for (const Site& slow : line) {
      for (const Site& fast : sums) longer.push_back(slow + fast);
    }
    sums = std::move(longer);
  }
  return sums;
}

// A box's elements, in shared memory and in one of its two arrays.
class BoxMap {
 public:
  BoxMap(const Schedule& box, const Layout& layout, bool is_output, const BoxStrides& strides,
         Portion portion)
      : box_(box),
        axes_(axes_of(box)),
        side_(is_output ? box.output : box.input),
        is_output_(is_output),
        layout_(layout),
        strides_(strides),
        members_(portion.members),
        rank_(portion.rank) {}

  [[nodiscard]] Sites butterflies(const BoxRole& role) const {
    std::vector<Sites> lines = all_lines();
    if (role.is_cropped) line_of(lines, 0).resize(half_spectrum());
    if (role.reads_input && pairs_slabs(box_))
      line_of(lines, 0).push_back({.position = layout_.lane_pitch - 1,
                                   .offset = length(0) * strides_.axes[0],
                                   .index = length(0)});
    line_of(lines, role.axis) = butterfly_line(role);
    if (!is_shared(role.axis, role.digit)) {
      keep_own(lines);
      return sums_of(lines);
    }
    // The blocks take the crossing butterflies in whole warps.
    Sites all = sums_of(lines);
    const auto each =
        round_up<std::ptrdiff_t>(ceil_div<std::ptrdiff_t>(std::ssize(all), box_.blocks), warp_size);
    Sites own(all.begin() + std::min(rank_ * each, std::ssize(all)),
              all.begin() + std::min((rank_ + 1) * each, std::ssize(all)));
    for (Site& site : own) site.position -= seat(0);
    return own;
  }
  [[nodiscard]] Site butterfly_leg(const BoxRole& role) const {
    const int spacing = length(role.axis) / axes_[role.axis][role.digit];
    return {.position = digit_pitch(role.axis, role.digit),
            .offset = spacing * strides_.axes[role.axis],
            .index = role.axis == 0 ? spacing : 0};
  }

  [[nodiscard]] Site run_leg() const {
    const RunShape shape = run_shape(box_, is_output_);
    if (shape.crosses_members) return member(shape.spacing);
    Site leg = butterfly_leg({shape.axis, shape.digit});
    leg.far_position = -leg.position;
    return leg;
  }

  // Runs break where their elements are not evenly spaced. Single elements come last, so that
  // they do not hold up warps that have whole runs.
  [[nodiscard]] Sites runs() const {
    const RunShape shape = run_shape(box_, is_output_);
    std::vector<Sites> lines = all_lines();
    if (is_output_) list_bins(line_of(lines, 0));

    Sites& starts = line_of(lines, shape.crosses_members ? axes_.size() : shape.axis);
    const Sites crossed = starts;
    starts.resize(std::min<std::size_t>(shape.spacing, crossed.size()));
    for (int start = 0; start < std::ssize(starts); ++start) starts[start].start = start;
    keep_own(lines);
    for (Site& each : starts) each = {.start = each.start};

    const Site leg = run_leg();
    Sites found;
    Sites single;
    for (const Site& others : sums_of(lines)) {
      Site run;
      const auto finish = [&] {
        if (run.legs > 0) (run.legs > 1 ? found : single).push_back(run);
        run.legs = 0;
      };
      for (int i = others.start; i < std::ssize(crossed); i += shape.spacing) {
        const Site next = others + crossed[i];
        const bool is_wanted = is_in_a_run(next);
        if (!is_wanted || !continues(run, next, leg)) finish();
        if (!is_wanted) continue;
        if (run.legs == 0) run = next;
        ++run.legs;
      }
      finish();
    }
    found.insert(found.end(), single.begin(), single.end());
    return found;
  }

  // Element 0 of each row.
  [[nodiscard]] Sites edges() const {
    std::vector<Sites> lines = all_lines();
    line_of(lines, 0) = {{.position = positions_[0][0]}};
    keep_own(lines);
    return sums_of(lines);
  }

  // After a first stage that leaves slabs to pair: the edges, or runs of all other elements.
  [[nodiscard]] Sites slab_pairs(bool are_edges) const {
    const int slowest = axes_.size() - 1;
    const int slabs = sharing_.seats;
    const int times = length(slowest) / sharing_.radix;
    const int legs = are_edges ? 1 : slab_run_legs(slabs);
    std::vector<Sites> lines = all_lines();
    Sites& rows = lines[0];
    rows = are_edges ? Sites(1) : Sites(rows.begin() + 1, rows.end());
    lines[slowest].clear();
    for (int slab = 0; slab < slabs; slab += legs) {
      for (int time = 0; time < times; ++time) {
        const int far = (times - time) % times;
        const int start = slab * digit_pitch(slowest, 0);
        lines[slowest].push_back({.position = start + time * pitch(slowest),
                                  .far_position = start + far * pitch(slowest),
                                  .lead = (time - far) * weight(slowest),
                                  .legs = std::min(legs, slabs - slab)});
      }
    }
    Sites found = sums_of(lines);
    std::erase_if(found, [](const Site& site) { return site.lead > 0; });
    return found;
  }

  // Where a value of the shared digit lies. The order is 1, -1, 2, -2 ... and lastly 0 if it
  // mirrors its slabs.
  [[nodiscard]] int seat(int value) const {
    const auto [digit, radix, seats] = sharing_;
    const int alternating = 2 * value <= radix ? 2 * value - 2 : 2 * (radix - value) - 1;
    const int mirrored = value == 0 ? radix - 1 : alternating;
    const int place = mirrors_slabs(box_) ? mirrored : value;
    return (place / seats << position_bits) + place % seats * digit_pitch(axes_.size() - 1, digit);
  }

 private:
  // Makes a row's elements the bins that are stored.
  void list_bins(Sites& row) const {
    if (box_.output.is_cropped()) row.resize(half_spectrum());
    if (side_.pairs()) row.push_back(site(0, length(0)));
  }
  // A pair is listed once, and the edges of an input are paired apart.
  [[nodiscard]] bool is_in_a_run(const Site& site) const {
    return !side_.pairs() || (site.lead <= 0 && (is_output_ || site.index > 0));
  }
  [[nodiscard]] bool continues(const Site& run, const Site& next, const Site& leg) const {
    if (next.position != run.position + run.legs * leg.position) return false;
    if (side_.pairs()) return next.far_position == run.far_position + run.legs * leg.far_position;
    return !side_.is_cropped() || (next.index < half_spectrum()) == (run.index < half_spectrum());
  }

  [[nodiscard]] bool is_shared(int axis, int digit) const {
    return box_.blocks > 1 && axis + 1 == axes_.size() && digit == sharing_.digit;
  }
  void keep_own(std::vector<Sites>& lines) const {
    std::erase_if(line_of(lines, axes_.size() - 1),
                  [&](const Site& site) { return site.position >> position_bits != rank_; });
  }

  [[nodiscard]] int length(int axis) const { return length_of(axes_[axis]); }
  [[nodiscard]] int half_spectrum() const { return length(0) / 2 + 1; }

  // In natural order, with room for the last bin.
  [[nodiscard]] int weight(int axis) const {
    return axis == 0 ? 1 : weight(axis - 1) * (length(axis - 1) + (axis == 1 ? 1 : 0));
  }

  // In shared memory.
  [[nodiscard]] int pitch(int axis) const {
    if (axis == 0) return layout_.element_pitch;
    return axis == 1 ? layout_.lane_pitch : pitch(axis - 1) * length(axis - 1);
  }
  [[nodiscard]] int digit_pitch(int axis, int digit) const {
    if (axis == 0 && digit == (axes_.size() == 1 ? sharing_.digit : 0)) return layout_.slab_pitch;
    // A shared digit is the slowest in shared memory.
    int found = pitch(axis);
    for (int other = 0; other < axes_[axis].size(); ++other) {
      if (!is_shared(axis, other) && (other > digit || is_shared(axis, digit)))
        found *= axes_[axis][other];
    }
    return found;
  }
  // Of each element, in natural order, once so many digits are frequencies.
  [[nodiscard]] std::vector<int> positions(int axis, int done) const {
    const Radices& radices = axes_[axis];
    std::vector<int> found{0};
    found.reserve(length(axis));
    for (int place = 0; place < radices.size(); ++place) {
      const int digit = place < done ? place : radices.size() - 1 - (place - done);
      const int step = digit_pitch(axis, digit);
      const std::size_t faster = found.size();
      found.resize(faster * radices[digit]);
      for (int value = radices[digit] - 1; value >= 0; --value) {
        const int own = is_shared(axis, digit) ? seat(value) : value * step;
        for (std::size_t i = 0; i < faster; ++i) found[value * faster + i] = found[i] + own;
      }
    }
    return found;
  }

  // Along the rows, the partner of bin j is m - j, and bin m is element 0 again.
  [[nodiscard]] Site site(int axis, int i) const {
    const std::vector<int>& places = positions_[axis];
    const int n = length(axis);
    const int far = axis > 0 && i == 0 ? 0 : n - i;

    return {.position = places[i == n ? 0 : i],
            .offset = i * strides_.axes[axis],
            .index = axis == 0 ? i : 0,
            .far_position = places[far == n ? 0 : far],
            .far_offset = far * strides_.axes[axis],
            .lead = (i - far) * weight(axis)};
  }
  [[nodiscard]] Site member(int i) const {
    const int position =
        i * (axes_.size() > 1 ? box_elements(box_, layout_) / box_.lanes : layout_.lane_pitch);
    return {.position = position,
            .offset = i * strides_.member,
            .far_position = position,
            .far_offset = i * strides_.member};
  }

  // One for each axis and one for the members, in the order of the threads.
  [[nodiscard]] std::vector<Sites> all_lines() const {
    std::vector<Sites> lines(axes_.size() + 1);
    for (int axis = 0; axis <= axes_.size(); ++axis) {
      Sites& line = line_of(lines, axis);
      const int count = axis < axes_.size() ? length(axis) : members_;
      line.reserve(count + 1);
      for (int i = 0; i < count; ++i)
        line.push_back(axis < axes_.size() ? site(axis, i) : member(i));
    }
    return lines;
  }
  Sites& line_of(std::vector<Sites>& lines, int axis) const {
    return lines[side_.order == Order::across ? (axis + 1) % lines.size() : axis];
  }

  // Butterfly k + done * t combines the earlier digits' frequency k at the remaining time t.
  [[nodiscard]] Sites butterfly_line(const BoxRole& role) const {
    const Radices& radices = axes_[role.axis];
    const int done =
        std::accumulate(radices.begin(), radices.begin() + role.digit, 1, std::multiplies{});
    const int radix = radices[role.digit];
    const int stored = device::StoredPowers(radix).count();
    const int table = twiddles_before(role);
    const std::vector<int> places = positions(role.axis, role.digit);
    Sites line(length(role.axis) / radix);
    for (int j = 0; j < std::ssize(line); ++j) {
      constexpr int group = device::StoredPowers::group;
      const int time = j / done;
      line[j] = {.position = places[j],
                 .offset = j * strides_.axes[role.axis],
                 .index = role.axis == 0 ? j : 0,
                 .twiddles = table + time / group * group * stored + time % group};
    }
    return line;
  }
  [[nodiscard]] int twiddles_before(const BoxRole& role) const {
    std::int64_t entries = 0;
    for (int axis = 0; axis <= role.axis; ++axis) {
      int remaining = length(axis);
      for (int digit = 0; digit < (axis < role.axis ? axes_[axis].size() : role.digit); ++digit)
        entries +=
            device::StoredPowers(axes_[axis][digit]).table_size(remaining /= axes_[axis][digit]);
    }
    return static_cast<int>(entries);
  }

  const Schedule& box_;
  Axes axes_;
  Side side_;
  bool is_output_;
  Layout layout_;
  BoxStrides strides_;
  int members_;
  int rank_;
  Sharing sharing_ = sharing_of(box_);
  std::array<std::vector<int>, device::max_box_axes> positions_ = [this] {
    std::array<std::vector<int>, device::max_box_axes> all;
    for (int axis = 0; axis < axes_.size(); ++axis)
      all[axis] = positions(axis, is_output_ ? axes_[axis].size() : 0);
    return all;
  }();
};

}  // namespace kilnfft::detail
