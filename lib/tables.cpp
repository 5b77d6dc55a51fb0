#include "lib/tables.hpp"

#include <algorithm>

#include "lib/cost_models.hpp"
#include "lib/entry_points.hpp"
#include "lib/executable.hpp"
#include "lib/model/number_theory.hpp"
#include "lib/model/tile_map.hpp"
#include "lib/planner.hpp"

namespace kilnfft::detail {
namespace {

using device::StoredPowers;
using device::TableKind;

constexpr std::size_t longest_warmed_table = 256 << 10;

// Rader's algorithm, for a prime p with primitive root g, is the cyclic convolution
//     y[g^-m] = x[0] + sum over q of x[g^q] * w^(g^-(m-q)).
std::vector<std::uint16_t> inverse_powers(const std::vector<int>& powers) {
  std::vector<std::uint16_t> inverse(powers.size());
  for (std::size_t m = 0; m < powers.size(); ++m) {
    inverse[m] = static_cast<std::uint16_t>(powers[(powers.size() - m) % powers.size()]);
  }
  return inverse;
}

// Element order[q] of the signal takes the place of time q, and element 0 the lane's last place.
template <class Index>
std::vector<std::uint16_t> rader_positions(const std::vector<Index>& order,
                                           const std::vector<std::uint16_t>& times,
                                           const Layout& layout) {
  std::vector<std::uint16_t> positions(order.size() + 1, layout.lane_pitch - 1);
  for (std::size_t q = 0; q < order.size(); ++q) positions[order[q]] = times[q];
  return positions;
}

}  // namespace

TableBuilder::TableBuilder(Device& device) : device_(device), stream_(device.create_stream()) {}

void TableBuilder::await() { device_.synchronise(stream_.get()); }

void TableBuilder::list_used(std::span<device::Table> warmed) {
  std::copy_n(used_.begin(), std::min(used_.size(), warmed.size()), warmed.begin());
  used_.clear();
}

void TableBuilder::attach(const Pass& pass, const Layout& layout,
                          const std::vector<std::uint16_t>& lane_positions,
                          device::PassArguments& arguments) {
  const Schedule& schedule = pass.leaf.schedule;
  arguments.twiddles = twiddles(schedule, 0);
  arguments.lane_positions = upload(lane_positions);
  if (pass.first_column) {
    attach_some_columns(pass, arguments);
  } else if (pass.columns > 1) {
    arguments.column_twiddles = twiddles(schedule, pass.columns);
    arguments.padded_columns = round_up<std::int64_t>(pass.columns, StoredPowers::group);
  }
  if (schedule.flow == Flow::round_trip) arguments.filter = filter(pass);
  if (has_chirp(schedule.input.step) || has_chirp(schedule.output.step)) {
    arguments.chirp = chirp(schedule.precision, pass.signal_length, pass.padded_length() / 2);
    arguments.signal_length = pass.signal_length;
  }

  if (schedule.splits() || schedule.merges()) attach_exchange(pass, layout, arguments);

  if (schedule.input.step == Step::rader) {
    const std::vector<int> powers = primitive_root_powers(static_cast<int>(pass.signal_length));
    const std::vector<std::uint16_t> times = TileMap(schedule, layout).row_positions(false);
    arguments.input_positions = upload(rader_positions(powers, times, layout));
    arguments.output_positions = upload(rader_positions(inverse_powers(powers), times, layout));
    return;
  }
  const auto positions = [&](bool holds_frequencies) {
    return upload(TileMap(schedule, layout).row_positions(holds_frequencies));
  };
  if (is_swept(schedule.input.step)) {
    arguments.input_positions = positions(schedule.flow == Flow::ascend);
  }
  if (is_swept(schedule.output.step)) {
    arguments.output_positions = positions(schedule.flow == Flow::descend);
  }
}

// Cuts them out of the table for all columns, which is then dropped.
void TableBuilder::attach_some_columns(const Pass& pass, device::PassArguments& arguments) {
  const Schedule& schedule = pass.leaf.schedule;
  const int bytes = element_bytes(schedule.precision);
  const std::int64_t first = pass.first_column.value_or(0);
  std::int64_t entries = 0;
  for (const int radix : schedule.radices)
    entries += StoredPowers(radix).table_size(pass.lanes.length);
  const std::string key = "twiddles from column " + std::to_string(first);
  arguments.padded_columns = round_up<std::int64_t>(pass.lanes.length, StoredPowers::group);
  arguments.column_twiddles = once(key, entries * bytes, [&](std::byte* memory) {
    TableBuilder whole(device_);
    const auto* source = static_cast<const std::byte*>(whole.twiddles(schedule, pass.columns));
    for (const int radix : schedule.radices) {
      const StoredPowers powers(radix);
      const std::int64_t wanted = powers.table_size(pass.lanes.length) * bytes;
      device_.copy(memory, source + powers.table_size(first) * bytes, wanted, whole.stream_.get());
      memory += wanted;
      source += powers.table_size(pass.columns) * bytes;
    }
    whole.await();
  });
}

void TableBuilder::attach_exchange(const Pass& pass, const Layout& layout,
                                   device::PassArguments& arguments) {
  const Schedule& schedule = pass.leaf.schedule;
  const Schedule rows = rows_of(schedule);
  const std::int64_t columns = pass.lanes.length;
  if (is_only_exchange(schedule) || schedule.arrangement == Arrangement::mirrored) {
    constexpr std::int64_t fine = device::fine_columns;
    const std::int64_t samples = 2 * pass.axis.length * pass.axis.strides.column;
    arguments.fine_twiddles = roots(schedule.precision, samples, 1, std::min(columns, fine));
    arguments.coarse_twiddles = roots(schedule.precision, samples, fine, ceil_div(columns, fine));
  }
  if (is_only_exchange(schedule)) return;

  arguments.pair_twiddles =
      roots(schedule.precision, 2 * std::int64_t{rows.length()}, 1, rows.length() / 2 + 1);
  // The last bin has a place of its own only in a box.
  std::vector<std::uint16_t> positions = TileMap(schedule, layout).row_positions(schedule.splits());
  positions.push_back(schedule.is_box() ? layout.lane_pitch - 1 : 0);
  (schedule.splits() ? arguments.output_positions : arguments.input_positions) = upload(positions);
}

template <class Build>
const std::byte* TableBuilder::once(const std::string& key, std::size_t bytes, Build build) {
  if (bytes == 0) return nullptr;
  const std::byte*& table = built_[key];
  if (table == nullptr) {
    memory_->push_back(device_.allocate(bytes));
    std::byte* const memory = memory_->back().get();
    build(memory);
    table = memory;
  }
  if (bytes <= longest_warmed_table) used_.push_back({table, static_cast<std::uint32_t>(bytes)});
  return table;
}

// One block of StoredPowers for each stage: by time if `columns` is zero, and else by column.
const void* TableBuilder::twiddles(const Schedule& schedule, std::int64_t columns) {
  const int bytes = element_bytes(schedule.precision);
  std::vector<device::TableArguments> stages;
  std::int64_t entries = 0;
  for (const Schedule& axis : axis_schedules(schedule)) {
    std::int64_t length = axis.length();
    for (const int radix : axis.radices) {
      stages.push_back(
          {.kind = TableKind::powers,
           .is_f32 = schedule.precision == Precision::f32,
           .radix = radix,
           .count = StoredPowers(radix).table_size(columns > 0 ? columns : length / radix),
           .modulus = length * std::max<std::int64_t>(columns, 1)});
      entries += stages.back().count;
      length /= radix;
    }
  }
  const std::string key = "twiddles " + radices_text(schedule, " ") + " " + std::to_string(columns);
  return once(key, entries * bytes, [&](std::byte* memory) {
    for (device::TableArguments& stage : stages) {
      stage.output = memory;
      fill(stage);
      memory += stage.count * bytes;
    }
  });
}

const void* TableBuilder::roots(Precision precision, std::int64_t modulus, std::int64_t step,
                                std::int64_t count) {
  std::string key = "roots";
  for (const std::int64_t number : {modulus, step, count}) key += " " + std::to_string(number);
  return once(key, count * element_bytes(precision), [&](std::byte* memory) {
    fill({.kind = TableKind::roots,
          .is_f32 = precision == Precision::f32,
          .count = count,
          .modulus = modulus,
          .step = step,
          .output = memory});
  });
}

const void* TableBuilder::chirp(Precision precision, std::int64_t length, std::int64_t count) {
  const std::string key = "chirp " + std::to_string(length) + " " + std::to_string(count);
  return once(key, count * element_bytes(precision), [&](std::byte* memory) {
    fill({.kind = TableKind::chirp,
          .is_f32 = precision == Precision::f32,
          .count = count,
          .modulus = length,
          .output = memory});
  });
}

// The spectrum of what the signal is convolved with, transformed in fp64 by the library itself.
const void* TableBuilder::filter(const Pass& pass) {
  const Schedule& schedule = pass.leaf.schedule;
  const std::int64_t length = pass.padded_length();
  std::string key = "filter " + std::to_string(pass.signal_length);
  for (const std::int64_t digit : pass.convolution) key += " " + std::to_string(digit);

  return once(key, length * element_bytes(schedule.precision), [&](std::byte* memory) {
    const std::int64_t wide_bytes = length * element_bytes(Precision::f64);
    const DeviceMemory wide = device_.allocate(2 * wide_bytes);
    device::TableArguments response{.kind = TableKind::wrapped_chirp,
                                    .count = length,
                                    .modulus = pass.signal_length,
                                    .output = wide.get()};
    if (schedule.input.step == Step::rader) {
      response.kind = TableKind::listed;
      response.source =
          upload(inverse_powers(primitive_root_powers(static_cast<int>(pass.signal_length))));
    }
    fill(response);

    const Problem problem = Problem::packed({length}, 1, Precision::f64);
    const Executable transform(
        problem, choose_strategy(problem, *cost_model_for(device_.description()), Purpose::filter),
        device_);
    transform.enqueue(wide.get(), wide.get() + wide_bytes, nullptr, stream_.get());

    device::TableArguments narrowed{.kind = TableKind::filter,
                                    .is_f32 = schedule.precision == Precision::f32,
                                    .count = length,
                                    .source = wide.get() + wide_bytes,
                                    .output = memory};
    std::ranges::copy(pass.convolution, narrowed.digits);
    fill(narrowed);
    device_.synchronise(stream_.get());
  });
}

const std::uint16_t* TableBuilder::upload(const std::vector<std::uint16_t>& values) {
  const std::size_t bytes = values.size() * sizeof(std::uint16_t);
  const std::string key =
      "list " + std::string(reinterpret_cast<const char*>(values.data()), bytes);
  return reinterpret_cast<const std::uint16_t*>(once(key, bytes, [&](std::byte* memory) {
    device_.copy(memory, values.data(), bytes, stream_.get());
  }));
}

void TableBuilder::fill(const device::TableArguments& table) {
  const KernelSpec& kernel = kernels_for(device_.description()).all.back();
  device_.prepare(kernel);
  const auto blocks = ceil_div<std::int64_t>(table.count, table_kernel_threads);
  device_.launch({&kernel, static_cast<std::uint32_t>(blocks), table_kernel_threads, 0}, &table,
                 stream_.get());
}

}  // namespace kilnfft::detail
