#include "lib/model/kernel/box_lists.hpp"

#include <algorithm>
#include <numeric>

#include "lib/model/kernel/box_map.hpp"
#include "lib/model/kernel/tile_program.hpp"

namespace kilnfft::detail {
namespace {

using device::BoxStage;
using device::Field;

// A stage that stays in shared memory may take its butterflies in any order, so they are dealt
// from the banks in turn.
Sites dealt_from_banks(const Sites& sites, int banks) {
  std::vector<int> taken(banks);
  std::vector<int> starts(sites.size() + 1);
  for (const Site& site : sites) ++starts[++taken[site.position % banks]];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::ranges::fill(taken, 0);
  Sites dealt(sites.size());
  for (const Site& site : sites) dealt[starts[taken[site.position % banks]++]++] = site;
  return dealt;
}

class Lister {
 public:
  Lister(const Schedule& box, const Layout& layout, const BoxPlaces& places)
      : box_(box), layout_(layout), places_(places) {}

  ListedBox list() && {
    made_.program.shape = shape_of(box_, layout_);
    made_.program.inner_count =
        roles_.size() - (box_.input.is_buffered() ? 0 : 1) - (box_.output.is_buffered() ? 0 : 1);
    // After a scatter, all blocks do the same until they store.
    const bool inner_lists_differ = box_.blocks > 1 && box_.input.is_buffered();
    Lists common;
    std::vector<Lists> versions;
    const auto add_version = [&](Portion portion) {
      const BoxMap input(box_, layout_, false, places_.input, portion);
      const BoxMap output(box_, layout_, true, places_.output, portion);
      Lists& own = versions.emplace_back();
      // A cropped stage must find its columns as they lie then.
      if (inner_lists_differ || versions.size() == 1)
        add_inner(box_.output.is_cropped() ? output : input, inner_lists_differ ? own : common);
      add_ends(input, output, own);
      if (box_.blocks > 1 && portion.rank == 0) add_cluster(input);
    };
    for (int rank = 0; rank < box_.blocks; ++rank) add_version({box_.lanes, rank});
    for (int rank = 0; rank < box_.blocks && places_.last_tile_members > 0; ++rank)
      add_version({places_.last_tile_members, rank});
    append({&common, 1});
    for (const List& list : common) list.stage->version_pitch = 0;
    append(versions);

    return std::move(made_);
  }

 private:
  struct List {
    BoxStage* stage;
    Sites sites;
    Field last_field;
  };
  using Lists = std::vector<List>;

  void add_inner(const BoxMap& map, Lists& lists) {
    if (pairs_slabs(box_)) {
      device::BoxProgram& program = made_.program;
      const int banks = bank_count(box_.precision);
      program.inner_pairs.leg_pitch = map.butterfly_leg(roles_.front()).position;
      program.edges.leg_pitch = layout_.lane_pitch - 1;
      lists.push_back(
          {&program.inner_pairs, dealt_from_banks(map.slab_pairs(false), banks), Field::extent});
      lists.push_back(
          {&program.edges, dealt_from_banks(map.slab_pairs(true), banks), Field::positions});
    }
    BoxStage* stage = made_.program.inner;
    for (const BoxRole& role : roles_) {
      if (role.reads_input || role.writes_output) continue;
      set_butterflies(*stage, role, map);
      lists.push_back({stage++, dealt_from_banks(map.butterflies(role), bank_count(box_.precision)),
                       Field::positions});
    }
  }

  void add_ends(const BoxMap& input, const BoxMap& output, Lists& lists) {
    device::BoxProgram& program = made_.program;
    made_.input_leg = add_end(program.first, input, box_.input, roles_.front(), lists);
    if (box_.takes_bins() && !pairs_slabs(box_))
      lists.push_back({&program.edges, input.edges(), Field::extent});
    made_.output_leg = add_end(program.last, output, box_.output, roles_.back(), lists);
  }

  // Returns the distance between its legs in global memory.
  int add_end(BoxStage& stage, const BoxMap& map, Side side, const BoxRole& role,
              Lists& lists) const {
    if (!side.is_buffered()) {
      set_butterflies(stage, role, map);
      lists.push_back({&stage, map.butterflies(role), Field::extent});
      return map.butterfly_leg(role).offset;
    }
    const Site leg = map.run_leg();
    stage.leg_pitch = leg.position;
    stage.index_step = leg.index;
    stage.far_direction = leg.far_position > 0 ? 1 : -1;
    lists.push_back({&stage, map.runs(), side.pairs() ? Field::far_offset : Field::extent});
    return leg.offset;
  }

  void set_butterflies(BoxStage& stage, const BoxRole& role, const BoxMap& map) const {
    const Site leg = map.butterfly_leg(role);
    stage.radix = axes_of(box_)[role.axis][role.digit];
    stage.leg_pitch = leg.position;
    stage.index_step = leg.index;
    stage.has_twiddles = role.has_twiddles;
  }

  void add_cluster(const BoxMap& map) {
    device::BoxCluster& cluster = made_.program.cluster;
    const auto [digit, radix, seats] = sharing_of(box_);
    const int last_bins = pairs_slabs(box_) ? box_.length() / length_of(axes_of(box_)[0]) : 0;
    const int seat_bytes = (box_.length() + last_bins) / radix * element_bytes(box_.precision);
    cluster.blocks = device::WideDivisor(box_.blocks);
    cluster.arriving_bytes[0] = seats * seat_bytes;
    cluster.arriving_bytes[1] = (radix - (box_.blocks - 1) * seats) * seat_bytes;
    for (int leg = 0; leg < radix; ++leg) {
      cluster.seats[leg] = {static_cast<std::uint16_t>(map.seat(leg) >> position_bits),
                            static_cast<std::uint16_t>(map.seat(leg))};
    }
  }

  // The versions have the same stages, and take the same room.
  void append(std::span<const Lists> versions) {
    const auto start = static_cast<std::uint32_t>(made_.lists.size());
    std::uint32_t words = 0;
    for (std::size_t i = 0; i < versions[0].size(); ++i) {
      std::size_t most = 1;
      for (const Lists& version : versions) most = std::max(most, version[i].sites.size());
      BoxStage& stage = *versions[0][i].stage;
      stage.list = start + words;
      stage.entries = round_up(static_cast<int>(most), box_.threads);
      words += stage.entries * (static_cast<int>(versions[0][i].last_field) + 1);
    }
    made_.lists.resize(start + words * versions.size());
    for (std::size_t version = 0; version < versions.size(); ++version) {
      for (const List& list : versions[version]) {
        list.stage->version_pitch = words;
        write(list, &made_.lists[list.stage->list + version * words]);
      }
    }
  }

  static void write(const List& list, std::uint32_t* words) {
    const auto halves = [](int low, int high) {
      return static_cast<int>((low & 0xffff) | unsigned(high) << 16);
    };
    const std::size_t entries = list.stage->entries;
    std::fill(words + list.sites.size(), words + entries, device::idle_entry);
    for (const Site& site : list.sites) {
      const int fields[] = {
          halves(site.position, list.stage->radix > 0 ? site.twiddles : site.far_position),
          site.offset, halves(site.index, site.legs), site.far_offset};
      for (int field = 0; field <= static_cast<int>(list.last_field); ++field)
        words[entries * field] = fields[field];
      ++words;
    }
  }

  const Schedule& box_;
  Layout layout_;
  BoxPlaces places_;
  BoxRoles roles_ = box_roles(box_);
  ListedBox made_;
};

}  // namespace

ListedBox list_box(const Schedule& box, const Layout& layout, const BoxPlaces& places) {
  return Lister(box, layout, places).list();
}

}  // namespace kilnfft::detail
