// A recipe laid over memory: which elements each launch reads and writes. Still no pointers.
#pragma once

#include <cstdint>
#include <vector>

#include "codelets/device/arguments.hpp"
#include "kilnfft/problem.hpp"
#include "lib/recipe.hpp"

namespace kilnfft::detail {

// The job of transforming one axis of a problem.
struct AxisTask {
  Precision precision = Precision::f32;
  Kind kind = Kind::forward;
  bool is_in_place = false;
  double scale = 1;
  Dimension axis;
  std::vector<Dimension> loops;  // in order of output stride

  [[nodiscard]] std::int64_t members() const {
    std::int64_t count = 1;
    for (const Dimension& loop : loops) count *= loop.length;
    return count;
  }
  [[nodiscard]] double slices_of(std::int64_t slice_members) const {
    return static_cast<double>(members()) / static_cast<double>(slice_members);
  }
};

enum class Buffer : std::uint8_t { source, target, scratch };

// Strides count elements here.
struct Extent {
  std::int64_t length = 1;
  device::Strides strides;
};

struct Pass {
  Leaf leaf;
  Buffer reads = Buffer::source;
  Buffer writes = Buffer::target;
  Extent axis;
  Extent lanes;
  std::vector<Extent> loops;  // fastest first
  std::int64_t columns = 1;   // of the longer transform whose stages this pass runs

  // For Rader's and Bluestein's algorithms: the length that is transformed, and the passes' lengths
  // in the convolution that does it.
  std::int64_t signal_length = 0;
  std::vector<std::int64_t> convolution;

  bool conjugates_input = false;
  bool conjugates_output = false;
  double scale = 1;

  [[nodiscard]] std::int64_t tile_count() const;
};

// How the two passes of a fused launch depend on each other; see codelets/device/fused.cuh.
struct Fusion {
  std::int64_t units = 0;
  std::int64_t head_start = 0;
  std::int64_t ring_slots = 1;
  std::int64_t slot_elements = 0;
};

struct Launch {
  std::vector<Pass> passes;  // two if fused
  Fusion fusion;
};

// Launches for a part of the batch, to be repeated by the host for the parts like it. Slicing keeps
// scratch memory, grids and counters bounded, however large the batch.
struct Slice {
  std::vector<Launch> launches;
  std::int64_t source_offset = 0;
  std::int64_t target_offset = 0;
  std::vector<Dimension> repeats;
  std::int64_t scratch_elements = 0;
};

}  // namespace kilnfft::detail
