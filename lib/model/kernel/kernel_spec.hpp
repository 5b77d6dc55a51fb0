// One compiled kernel as a value: what genfft generates and what the planner chooses among.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/kernel/schedule.hpp"

namespace kilnfft::detail {

inline constexpr int max_radix = 128;

class RadixSet {
 public:
  constexpr RadixSet() = default;
  constexpr RadixSet(std::initializer_list<int> radices) {
    for (const int radix : radices) insert(radix);
  }

  constexpr void insert(int radix) { words_.at(radix / 64) |= std::uint64_t{1} << radix % 64; }
  [[nodiscard]] constexpr bool contains(int radix) const {
    return radix <= max_radix && (words_[radix / 64] >> radix % 64 & 1) != 0;
  }
  constexpr RadixSet& operator|=(const RadixSet& other) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
    return *this;
  }
  friend constexpr RadixSet operator&(RadixSet a, const RadixSet& b) {
    for (std::size_t i = 0; i < a.words_.size(); ++i) a.words_[i] &= b.words_[i];
    return a;
  }
  [[nodiscard]] constexpr bool includes(const RadixSet& other) const {
    return (*this & other).words_ == other.words_;
  }
  // Zero if there is none.
  [[nodiscard]] constexpr int largest_below(int limit) const {
    for (int word = limit / 64; word >= 0; --word) {
      const std::uint64_t mask = word < limit / 64 ? ~0ULL : (1ULL << limit % 64) - 1;
      if (const std::uint64_t bits = words_[word] & mask)
        return 64 * word + 63 - std::countl_zero(bits);
    }
    return 0;
  }
  // In increasing order.
  [[nodiscard]] std::vector<int> list() const;

 private:
  std::array<std::uint64_t, max_radix / 64 + 1> words_{};
};

// The radices that a kernel has for each place in a schedule.
struct Repertoire {
  RadixSet first;  // of a stage that reads global memory
  RadixSet inner;  // of one that stays in shared memory
  RadixSet last;   // of one that writes global memory
};

enum class Family : std::uint8_t {
  // With one schedule compiled in:
  rows,          // a DFT of contiguous rows
  columns,       // a DFT of columns whose neighbours are close in memory
  opening,       // the first pass of a long row, which turns its columns into rows
  plane,         // both axes of a plane, in one block
  volume,        // all three axes of a volume, in one block
  bluestein,     // all of Bluestein's algorithm for contiguous rows, on one padded length
  chirp_in,      // its first pass, where the padded length is too long for a block
  convolve,      // its middle pass
  chirp_out,     // its last pass
  fused,         // the two passes of one long row, through L2
  fused_plane,   // the rows and the columns of a plane, through L2
  fused_volume,  // the planes and the columns of a volume, through L2
  cluster,       // one long row in the shared memory of a cluster
  // With the schedule as an argument:
  any_transform,
  any_convolution,
  any_fused,
  // In every build:
  exchange,  // a real transform's split or merge, where no other pass can hold it
  tables,
};

inline constexpr std::array<std::string_view, 18> family_names = {
    "rows",     "columns",       "opening",         "plane",     "volume",      "bluestein",
    "chirp_in", "convolve",      "chirp_out",       "fused",     "fused_plane", "fused_volume",
    "cluster",  "any_transform", "any_convolution", "any_fused", "exchange",    "tables"};

constexpr bool is_fixed(Family family) { return family < Family::any_transform; }
constexpr bool is_interpreter(Family family) {
  return !is_fixed(family) && family < Family::exchange;
}
// Whether a launch does two passes: a producer's and a consumer's.
constexpr bool is_fused(Family family) {
  return (family >= Family::fused && family <= Family::cluster) || family == Family::any_fused;
}

// What a kernel does beyond complex data in its own precision.
enum class Variant : std::uint8_t {
  plain,
  narrow,  // it reads and writes 16-bit data instead
  r2c,     // it splits
  c2r,     // it merges
  narrow_r2c,
  narrow_c2r,
  general,  // it takes its formats at run time, and an interpreter its arrangement too
};

inline constexpr std::array<std::string_view, 7> variant_names = {
    "plain", "narrow", "r2c", "c2r", "narrow_r2c", "narrow_c2r", "general"};

constexpr bool splits(Variant variant) {
  return variant == Variant::r2c || variant == Variant::narrow_r2c;
}
constexpr bool merges(Variant variant) {
  return variant == Variant::c2r || variant == Variant::narrow_c2r;
}
constexpr bool is_narrow(Variant variant) {
  return variant == Variant::narrow || variant == Variant::narrow_r2c ||
         variant == Variant::narrow_c2r;
}

bool has_variant(Family family, Variant variant);

inline constexpr int table_kernel_threads = 256;

struct KernelSpec {
  Family family = Family::tables;
  Precision precision = Precision::f32;
  int registers = 0;  // a thread uses no more
  Schedule schedule;  // of a fixed family; the producer's if fused
  Schedule consumer;
  Repertoire repertoire;  // of the other families
  Variant variant = Variant::plain;
  bool is_lone = false;  // its small tiles or radices spread one transform over many threads

  // The complex points that a fixed kernel transforms together.
  [[nodiscard]] int points() const { return schedule.length() * consumer.length(); }
  // The axes that it transforms.
  [[nodiscard]] int rank() const {
    const bool has_more = family == Family::fused_plane || family == Family::fused_volume;
    return schedule.rank() + (has_more ? consumer.rank() : 0);
  }
  // Whether it is tuned for one transform at a time, as an opening always is: a batch would fuse.
  [[nodiscard]] bool is_for_lone_transforms() const {
    return is_lone || (family == Family::opening && variant != Variant::general);
  }
  // Whether its direct steps can read the one format at its start and write the other at its end.
  [[nodiscard]] bool converts(Format input, Format output) const;
  [[nodiscard]] int max_threads() const;
  // A C++ identifier, as in rows_f32_4096_16x16x16_l1_t256_r64.
  [[nodiscard]] std::string name() const;
};

// A fixed kernel with all that its family and variant settle: flows, orders, steps, arrangements,
// and a zero for each axis of a box.
KernelSpec kernel_outline(Family family, Precision precision, Variant variant);

}  // namespace kilnfft::detail
