// One long complex row, as a split n = n1 * n2 with time t = t1 * n2 + t2 and frequency
// f = f1 + n1 * f2.
//
// The GPUs take columns t2, transform them and apply their twiddles; then take rows f1, and
// transform those. Each is left with every f2 of its own f1, which is the shuffled order. A
// shuffled input is dealt by columns already, and saves the first exchange.
#include <algorithm>
#include <array>
#include <cmath>

#include "lib/model/kernel/number_theory.hpp"
#include "lib/plan/column_pass.hpp"
#include "lib/spread/spread_plan.hpp"

namespace kilnfft::spread {
namespace {

using detail::ColumnPass;

// The first factor is one pass, and should give every GPU some rows and some columns.
Factors choose_factors(const Problem& problem, std::span<detail::Device* const> devices) {
  const std::int64_t length = problem.axes[0].length;
  const std::int64_t gpus = std::ssize(devices);
  constexpr std::int64_t longest = 1024;
  constexpr double ideal = 256;
  const auto penalty = [&](std::int64_t first) {
    const bool is_even = first % gpus == 0 && length / first % (gpus * ColumnPass::granule) == 0;
    return std::tuple(first % gpus != 0, !is_even,
                      std::abs(std::log(static_cast<double>(first) / ideal)));
  };
  std::vector<std::int64_t> firsts = detail::divisors(length);
  std::erase_if(firsts, [&](std::int64_t first) {
    return first == 1 || first == length || first > longest ||
           !ColumnPass::can_do(problem.precision, first, *devices.front());
  });
  if (firsts.empty()) {
    throw Unsupported("one row can be spread only if its length has a small proper factor");
  }
  const std::int64_t first = std::ranges::min(firsts, {}, penalty);
  return {first, length / first};
}

class SpreadRow final : public SpreadPlan {
 public:
  SpreadRow(const Problem& problem, std::span<detail::Device* const> devices)
      : SpreadPlan(devices),
        cell_bytes_(detail::element_bytes(problem.precision)),
        factors_(choose_factors(problem, devices)),
        cells_(even_shares(problem.axes[0].length, devices.size())),
        rows_(even_shares(factors_.first, devices.size())),
        columns_(even_shares(factors_.second, devices.size(), ColumnPass::granule)) {
    const auto [first, second] = factors_;
    description_ = to_string(problem) + ", as " + std::to_string(first) + " x " +
                   std::to_string(second) + " over " + std::to_string(devices.size()) + " GPUs\n";
    // The first share is the widest.
    column_bytes_ = detail::round_up<std::size_t>(first * columns_[0].size() * cell_bytes_, 256);
    for (std::size_t gpu = 0; gpu < devices.size(); ++gpu) {
      const std::int64_t rows = rows_[gpu].size();
      const Problem forward{.precision = problem.precision,
                            .scale = problem.scale,
                            .axes = {{second, 1, rows}},
                            .loops = {{rows, second, 1}}};
      Problem inverse = forward;
      inverse.kind = Kind::inverse;
      row_plans_.push_back(make_plans(gpu, std::array{forward, inverse},
                                      column_bytes_ + rows * second * cell_bytes_));
      std::optional<ColumnPass>& pass = column_passes_.emplace_back();
      if (columns_[gpu].size() > 0) {
        pass.emplace(problem.precision, first, second, columns_[gpu].begin, columns_[gpu].size(),
                     *devices[gpu]);
      }
    }
  }

  [[nodiscard]] std::optional<Factors> factors() const override { return factors_; }

  [[nodiscard]] std::vector<std::size_t> bytes_for(SubFormat format) const override {
    return most_bytes(std::array{format, SubFormat::in_place, SubFormat::shuffled});
  }

 private:
  static bool is_output(SubFormat format) {
    return format == SubFormat::shuffled || format == SubFormat::output;
  }

  // Clients size a shuffled input's shares alike, so unless the columns are too, it stays natural.
  [[nodiscard]] bool is_by_columns(SubFormat format) const {
    return format == SubFormat::shuffled_input && columns_.front().size() == columns_.back().size();
  }

  [[nodiscard]] Distribution distribution(SubFormat format, SubFormat other) const override {
    const Matrix times{factors_.first, factors_.second, cell_bytes_};
    const Matrix frequencies{factors_.second, factors_.first, cell_bytes_};
    if (is_by_columns(format)) return Distribution::by_columns(times, columns_);
    if (is_output(format)) return Distribution::by_columns(frequencies, rows_);
    return Distribution::by_cells(is_output(other) ? frequencies : times, cells_);
  }

  [[nodiscard]] SubFormat result_of(Kind /*kind*/, SubFormat input, SubFormat /*output*/,
                                    bool /*is_in_place*/) const override {
    if (is_output(input))
      throw Unsupported(
          "a shuffled row must be copied into natural order before it is transformed again");
    return SubFormat::shuffled;
  }

  void enqueue(Kind kind, Spread input, Spread output, std::span<void* const> work) override {
    const Distribution by_columns =
        Distribution::by_columns({factors_.first, factors_.second, cell_bytes_}, columns_);
    const Distribution by_rows = Distribution::by_rows(by_columns.matrix, rows_);
    const std::vector<Memory> given = team_.buffers(input.data);
    const std::vector<Memory> columns = team_.buffers(work);
    const std::vector<Memory> rows = team_.buffers(work, column_bytes_);
    const bool is_dealt = is_by_columns(input.format);
    if (!is_dealt) {
      team_.send_all(distribution(input.format, input.format), given, by_columns, columns);
      team_.await_arrivals();
    }
    for (std::size_t gpu = 0; gpu < team_.size(); ++gpu) {
      if (const std::optional<ColumnPass>& pass = column_passes_[gpu]) {
        pass->enqueue(kind, (is_dealt ? given : columns)[gpu].data, columns[gpu].data,
                      team_.stream(gpu));
      }
    }
    team_.send_all(by_columns, columns, by_rows, rows);
    team_.await_arrivals();
    for (std::size_t gpu = 0; gpu < team_.size(); ++gpu) {
      run(gpu, row_plans_[gpu][kind == Kind::inverse ? 1 : 0], rows[gpu].data, output.data[gpu],
          work);
    }
  }

  std::int64_t cell_bytes_;
  Factors factors_;
  // Each GPU's shares.
  std::vector<Range> cells_;
  std::vector<Range> rows_;
  std::vector<Range> columns_;
  std::size_t column_bytes_ = 0;  // of a work area, which holds the columns and then the rows
  std::vector<std::optional<ColumnPass>> column_passes_;
  std::vector<std::vector<Plan>> row_plans_;
};

}  // namespace

std::unique_ptr<SpreadPlan> spread_row(const Problem& problem,
                                       std::span<detail::Device* const> devices) {
  return std::make_unique<SpreadRow>(problem, devices);
}

}  // namespace kilnfft::spread
