// What one block does to its tile: `lanes` transforms of one length, in place in shared memory.
//
// With radices r1 ... rs, stage i replaces digit i of the time index by digit i of the frequency
// and writes each butterfly back where it read it, so one buffer and one barrier a stage suffice.
// The digit reversal costs nothing: it is only the order in which the last stage's threads take
// their butterflies.
//
// A kernel for one length holds these values as constants; the others take them as arguments.
#pragma once

#include <cstdint>

#include "codelets/device/division.hpp"

namespace kilnfft::device {

inline constexpr int max_radices = 5;  // of one axis
inline constexpr int max_box_axes = 3;
inline constexpr int max_box_radices = 6;
inline constexpr int max_convolution_radices = 4;
inline constexpr int max_inner_stages = 2 * max_convolution_radices - 1;

// A staged copy moves this many elements a thread at a time, to keep as many loads in flight.
inline constexpr int staged_batch = 8;
inline constexpr int pair_batch = staged_batch / 2;
// A chirped element takes two loads.
KILNFFT_EVERYWHERE int swept_batch(bool is_chirped) { return staged_batch / (is_chirped ? 2 : 1); }

// Which way neighbouring threads run: along one transform, or across the lanes of the tile.
enum class Order : std::uint8_t { along, across };

// How data travels between global memory and a tile.
enum class Path : std::uint8_t {
  direct,    // straight to or from a butterfly's registers
  scatter,   // from a butterfly's registers to the shared memory of a cluster's blocks
  resident,  // not at all: a scatter has brought it
  packed,    // by one linear copy of the whole tile, for short rows with no gaps between them
  staged,    // by a copy of its own, in any order of threads
};

// What the algorithm does to it on the way.
enum class Step : std::uint8_t {
  none,
  chirp,       // it is multiplied by Bluestein's chirp, and padded with zeros or cropped
  rader,       // it is put in Rader's order
  pairing,     // a real signal's bins turn into its pairs' transform, or back; see pairing.cuh
  crop,        // a box leaves out the half of an odd real length's bins that is not stored
  reflection,  // a long real transform stores bin k beyond n/2 as bin n - k; see folded.cuh
};

// A tile's input or its output.
struct Side {
  Order order = Order::along;
  Path path = Path::direct;
  Step step = Step::none;

  // Whether the stage next to it finds or leaves the data in shared memory.
  [[nodiscard]] KILNFFT_EVERYWHERE bool is_buffered() const {
    return path != Path::direct && path != Path::scatter;
  }
  // Whether it is copied an element at a time.
  [[nodiscard]] KILNFFT_EVERYWHERE bool is_swept() const {
    return path == Path::staged && !pairs();
  }
  [[nodiscard]] KILNFFT_EVERYWHERE bool pairs() const { return step == Step::pairing; }
  [[nodiscard]] KILNFFT_EVERYWHERE bool is_chirped() const { return step == Step::chirp; }
  [[nodiscard]] KILNFFT_EVERYWHERE bool is_cropped() const { return step == Step::crop; }
  [[nodiscard]] KILNFFT_EVERYWHERE bool reflects() const { return step == Step::reflection; }
  bool operator==(const Side&) const = default;
};

// Of the DFT of so many real samples, those that are not the conjugates of earlier ones.
KILNFFT_EVERYWHERE int distinct_bins(int samples) { return samples / 2 + 1; }

enum class Action : std::uint8_t {
  descend,    // DFT, then twiddles: decimation in frequency
  pivot,      // DFT, filter, conjugate, DFT: the middle of a convolution
  ascend,     // twiddles, then DFT: the transpose of descend, which undoes its digit order
  to_bins,    // the transform of a real signal's pairs of samples into its bins
  from_bins,  // the reverse
  fold,       // a descent from real samples, which keeps only half of its legs; see folded.cuh
  unfold,     // the ascent back to them
};

// Which transforms a tile's lanes are.
enum class Arrangement : std::uint8_t {
  even,      // neighbours, a constant stride apart
  mirrored,  // columns c and C - c of a long real transform, in turn
  box,       // whole rows, planes or volumes, its *members*; see box_program.hpp
};

struct Place {
  std::uint32_t lane;
  std::uint32_t index;
};

// Deals `count` items of a tile out to its threads.
template <class By = Divisor>
struct Walk {
  std::uint32_t count = 0;
  Order order = Order::along;
  By run;  // items in a lane when along, lanes when across

  KILNFFT_EVERYWHERE Place operator[](std::uint32_t item) const {
    const std::uint32_t slow = item / run;
    const std::uint32_t fast = item - slow * run.value();
    return order == Order::along ? Place{slow, fast} : Place{fast, slow};
  }
};

// A staged copy. Each thread starts at one element and keeps to its lane or to its index, so that
// its addresses advance by a constant.
template <class By = Divisor>
struct Sweep {
  Walk<By> starts;
  Place step{};
  std::uint32_t steps = 0;
  std::uint32_t lane_length = 0;
  std::uint32_t first_index = 0;  // not zero only for pairs

  // The threads that start in one lane. For each batch, a copy's table of positions has those of
  // each such thread together, counted from that lane.
  [[nodiscard]] KILNFFT_EVERYWHERE std::uint32_t width() const {
    return step.index > 0 ? step.index : lane_length;
  }
};

// Gives each digit of a mixed-radix number a pitch of its own. No digit is ever extracted: the
// first pitch applies to the whole number, and each carry into a higher digit adds a correction.
template <class By>
struct DigitMap {
  struct Carry {
    By period;
    std::int32_t correction = 0;
  };

  std::uint32_t pitch = 1;
  Carry carries[max_radices - 2] = {};

  KILNFFT_EVERYWHERE std::uint32_t operator()(std::uint32_t number) const {
    std::uint32_t position = number * pitch;
    for (const Carry& carry : carries) position += number / carry.period * carry.correction;
    return position;
  }
};

// Butterfly j = k + done * t combines the earlier stages' frequency k at the remaining time t.
template <class By = Divisor>
struct Stage {
  Action action = Action::descend;
  std::uint32_t radix = 0;
  Walk<By> butterflies;
  By done;                        // product of the earlier radices
  std::uint32_t remaining = 1;    // product of the later radices
  DigitMap<By> position;          // of butterfly j's first leg in its lane
  std::uint32_t leg_pitch = 0;    // between legs in shared memory
  std::uint32_t twiddles = 0;     // where the stage starts in the table of time twiddles
  std::uint32_t first_power = 0;  // how many stored powers the earlier stages have

  // Between legs in natural order.
  [[nodiscard]] KILNFFT_EVERYWHERE std::uint32_t spacing() const {
    return done.value() * remaining;
  }
};

// Large tiles take turns with DRAM, so theirs is best asked for while they compute.
enum class Moment : std::uint8_t { start, after_loading };

// A convolution in one tile has the whole filter. In a longer one, each lane has its column's row.
enum class Filter : std::uint8_t { whole, by_column };

struct TileShape {
  std::uint32_t length = 0;
  std::uint32_t lanes = 0;
  std::uint32_t lane_pitch = 0;
  std::uint32_t threads = 0;
  Side input;
  Side output;
  Filter filter = Filter::whole;
  Moment prefetch = Moment::start;
  Arrangement arrangement = Arrangement::even;
  bool is_grid = false;  // a box of planes or volumes
  // In a folded tile, the values of the first digit: those that it holds, and the others.
  Divisor held_slabs;
  std::uint32_t dropped_slabs = 0;
};

// The stages that touch global memory have fixed places, so that their fields are plain constant
// operands. They are absent (radix 0) where that side is staged, and equal if only one stage runs.
// A pairing is a stage with no radix, whose `done` is the length of a lane.
struct Program {
  TileShape shape;
  Sweep<> staged_input;
  Sweep<> staged_output;
  // A pairing sweeps the first half of each lane, and then its middle element.
  Sweep<> pairs[2];
  Stage<> first;
  Stage<> last;
  std::uint32_t inner_count = 0;
  Stage<> inner[max_inner_stages];
};

// A butterfly needs w^1 ... w^(radix-1). Tables hold only the powers 1 ... babies and the
// multiples of 2 * babies + 1; any other is one of the latter times one of the former or its
// conjugate. That keeps even a long row's table inside L1, for one rounding more.
class StoredPowers {
 public:
  // A table interleaves the powers of this many neighbouring w, so that loads coalesce and one
  // address serves all the powers.
  static constexpr std::uint32_t group = 16;

  KILNFFT_EVERYWHERE explicit StoredPowers(int radix) : radix_(radix), babies_(radix - 1) {
    for (int fewer = babies_ - 1; fewer > 0; --fewer) {
      if (fewer + giants(fewer) < count()) babies_ = fewer;
    }
  }

  [[nodiscard]] KILNFFT_EVERYWHERE int babies() const { return babies_; }
  [[nodiscard]] KILNFFT_EVERYWHERE int count() const { return babies_ + giants(babies_); }
  [[nodiscard]] KILNFFT_EVERYWHERE int exponent(int row) const {
    return row < babies_ ? row + 1 : (row - babies_ + 1) * (2 * babies_ + 1);
  }
  // The entries that `roots` values of w take.
  [[nodiscard]] KILNFFT_EVERYWHERE std::int64_t table_size(std::int64_t roots) const {
    return (roots + group - 1) / group * group * count();
  }

 private:
  [[nodiscard]] KILNFFT_EVERYWHERE int giants(int babies) const {
    return (radix_ - 1 + babies) / (2 * babies + 1);
  }

  int radix_;
  int babies_;
};

}  // namespace kilnfft::device
