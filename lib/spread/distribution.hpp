// How an array is dealt out to several GPUs, and how it moves from one such deal to another.
//
// Every array here is a row-major matrix of cells, and each GPU holds a few rectangles of it. A
// move is one strided copy for each rectangle of the source that meets one of the target.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lib/gpu/device.hpp"

namespace kilnfft::spread {

struct Range {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t size() const { return end > begin ? end - begin : 0; }
};

// In whole granules, of which the first few shares get one more.
std::vector<Range> even_shares(std::int64_t count, std::size_t shares, std::int64_t granule = 1);

struct Matrix {
  std::int64_t rows = 1;
  std::int64_t columns = 1;
  std::int64_t cell_bytes = 1;

  bool operator==(const Matrix&) const = default;
};

// A rectangle, packed in its holder's buffer from `offset` on.
struct Piece {
  std::size_t holder = 0;
  Range rows;
  Range columns;
  std::int64_t offset = 0;
};

struct Distribution {
  Matrix matrix;
  std::vector<Piece> pieces;

  static Distribution whole(Matrix matrix);
  static Distribution by_rows(Matrix matrix, std::span<const Range> shares);
  static Distribution by_columns(Matrix matrix, std::span<const Range> shares);
  // Each share is a run of cells, which need not be whole rows.
  static Distribution by_cells(Matrix matrix, std::span<const Range> shares);

  [[nodiscard]] std::size_t bytes_of(std::size_t holder) const;
};

// A holder's memory. The host has no device.
struct Memory {
  std::byte* data = nullptr;
  detail::Device* device = nullptr;
};

// Enqueues, on a stream of `sender`, the copies that take a part of one piece to all who want it.
void send(const Piece& piece, Range rows, Range columns, Memory source, const Distribution& wanted,
          std::span<const Memory> targets, detail::Device& sender, Stream stream);

}  // namespace kilnfft::spread
