// What one block does to a *box*: a few whole rows, planes or volumes, in place in shared memory.
//
// The block knows nothing of their shape. For each stage the host has made a list with an entry for
// each thread and round, which says where that thread's elements are. So any order of axes and
// digits, any strides and any pruning cost the same few instructions.
#pragma once

#include <cstdint>

#include "codelets/device/program.hpp"

namespace kilnfft::device {

// A list has an array of 32-bit words for each of these that its stage needs.
enum class Field : std::uint8_t {
  positions,   // the first leg's in shared memory; in the high half, its twiddles' or its partner's
  offset,      // of the first leg in global memory, in units of the format
  extent,      // the first leg's index along the rows; in the high half, how many legs there are
  far_offset,  // of its partner in a pairing
};

// In place of the positions, for a thread that has nothing to do in that round.
inline constexpr std::uint32_t idle_entry = ~0U;

// Each entry stands for some *legs*, which are evenly spaced: a butterfly's, or a run of elements
// to copy or to pair. Each block of a cluster has its own *version* of the list, and so has a last
// tile that lacks some members.
struct BoxStage {
  std::uint32_t radix = 0;    // zero for runs
  std::uint32_t list = 0;     // its first word
  std::uint32_t entries = 0;  // a multiple of the threads
  std::uint32_t version_pitch = 0;
  std::int32_t leg_pitch = 0;      // in shared memory
  std::int32_t index_step = 0;     // along the rows
  std::int32_t far_direction = 0;  // in which the partners move, as the legs move forwards
  bool has_twiddles = false;
};

// In a cluster, each block holds the elements with a few values of one digit of the slowest axis.
// That digit's stage *crosses* the blocks: it is the first, or the last if the input is staged.
inline constexpr int max_crossing_radix = 32;
struct Seat {
  std::uint16_t rank = 0;
  std::uint16_t position = 0;
};
struct BoxCluster {
  WideDivisor blocks;
  std::uint32_t arriving_bytes[2] = {};  // of a member, in each block but the last, and in that one
  Seat seats[max_crossing_radix];        // of the crossing stage's legs
};

struct BoxProgram {
  TileShape shape;
  std::uint32_t inner_count = 0;
  BoxStage first;
  BoxStage last;
  BoxStage inner_pairs;  // of a C2R grid
  BoxStage edges;        // a C2R box's first and last bins
  BoxStage inner[max_box_radices];
  BoxCluster cluster;
};

}  // namespace kilnfft::device
