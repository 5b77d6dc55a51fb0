#include "lib/spread/distribution.hpp"

#include <algorithm>

#include "lib/model/kernel/number_theory.hpp"

namespace kilnfft::spread {
namespace {

Range operator&(Range a, Range b) { return {std::max(a.begin, b.begin), std::min(a.end, b.end)}; }

std::int64_t bytes_in(const Piece& piece, const Matrix& matrix) {
  return piece.rows.size() * piece.columns.size() * matrix.cell_bytes;
}

// After whatever its holder has already.
void add(Distribution& distribution, std::size_t holder, Range rows, Range columns) {
  if (rows.size() == 0 || columns.size() == 0) return;
  distribution.pieces.push_back(
      {holder, rows, columns, static_cast<std::int64_t>(distribution.bytes_of(holder))});
}

detail::PitchedMemory locate(const Piece& piece, Memory buffer, Range rows, Range columns,
                             std::int64_t cell_bytes) {
  const std::int64_t pitch = piece.columns.size() * cell_bytes;
  return {buffer.data + piece.offset + (rows.begin - piece.rows.begin) * pitch +
              (columns.begin - piece.columns.begin) * cell_bytes,
          static_cast<std::size_t>(pitch), buffer.device};
}

}  // namespace

std::vector<Range> even_shares(std::int64_t count, std::size_t shares, std::int64_t granule) {
  const std::int64_t granules = detail::ceil_div(count, granule);
  const auto parts = static_cast<std::int64_t>(shares);
  const auto boundary = [&](std::int64_t i) {
    return std::min(count, (i * (granules / parts) + std::min(i, granules % parts)) * granule);
  };
  std::vector<Range> ranges(shares);
  for (std::int64_t i = 0; i < parts; ++i) ranges[i] = {boundary(i), boundary(i + 1)};
  return ranges;
}

Distribution Distribution::whole(Matrix matrix) {
  return {matrix, {{.rows = {0, matrix.rows}, .columns = {0, matrix.columns}}}};
}

Distribution Distribution::by_rows(Matrix matrix, std::span<const Range> shares) {
  Distribution made{matrix};
  for (std::size_t i = 0; i < shares.size(); ++i) add(made, i, shares[i], {0, matrix.columns});
  return made;
}

Distribution Distribution::by_columns(Matrix matrix, std::span<const Range> shares) {
  Distribution made{matrix};
  for (std::size_t i = 0; i < shares.size(); ++i) add(made, i, {0, matrix.rows}, shares[i]);
  return made;
}

// The end of one row, whole rows, and the start of another.
Distribution Distribution::by_cells(Matrix matrix, std::span<const Range> shares) {
  Distribution made{matrix};
  for (std::size_t i = 0; i < shares.size(); ++i) {
    for (Range left = shares[i]; left.size() > 0;) {
      const std::int64_t row = left.begin / matrix.columns;
      const std::int64_t column = left.begin % matrix.columns;
      const std::int64_t width = std::min(matrix.columns - column, left.size());
      const std::int64_t height = width == matrix.columns ? left.size() / width : 1;
      add(made, i, {row, row + height}, {column, column + width});
      left.begin += width * height;
    }
  }
  return made;
}

std::size_t Distribution::bytes_of(std::size_t holder) const {
  std::size_t bytes = 0;
  for (const Piece& piece : pieces) bytes += piece.holder == holder ? bytes_in(piece, matrix) : 0;
  return bytes;
}

// Each sender begins with its right-hand neighbour, so that they do not all crowd one link.
void send(const Piece& piece, Range rows, Range columns, Memory source, const Distribution& wanted,
          std::span<const Memory> targets, detail::Device& sender, Stream stream) {
  const std::int64_t cell_bytes = wanted.matrix.cell_bytes;
  for (std::size_t turn = 1; turn <= wanted.pieces.size(); ++turn) {
    const Piece& other = wanted.pieces[(piece.holder + turn) % wanted.pieces.size()];
    const Range common_rows = rows & piece.rows & other.rows;
    const Range common_columns = columns & piece.columns & other.columns;
    if (common_rows.size() == 0 || common_columns.size() == 0) continue;
    sender.copy_rows(locate(other, targets[other.holder], common_rows, common_columns, cell_bytes),
                     locate(piece, source, common_rows, common_columns, cell_bytes),
                     common_columns.size() * cell_bytes, common_rows.size(), stream);
  }
}

}  // namespace kilnfft::spread
