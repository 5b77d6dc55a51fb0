#include "lib/pass_request.hpp"

#include <algorithm>

namespace kilnfft::detail {
namespace {

Order order_of(const Task& task, std::int64_t Dimension::* stride) {
  const bool is_closest = std::ranges::all_of(task.loops, [&](const Dimension& loop) {
    return loop.*stride == 0 || std::abs(task.axis().*stride) <= std::abs(loop.*stride);
  });
  return is_closest ? Order::along : Order::across;
}

}  // namespace

AxisPasses::AxisPasses(const Task& task, const DeviceDescription& device)
    : task_(task),
      batch_(task.loops.empty() ? Dimension{1, task.axis().length, task.axis().length}
                                : task.loops.front()),
      input_order_(order_of(task, &Dimension::input_stride)),
      output_order_(order_of(task, &Dimension::output_stride)),
      works_in_source_(task.between_passes(device) == Buffer::source),
      fits_l2_(task.fits_l2(device)) {}

PassRequest AxisPasses::whole(std::int64_t members) const {
  const auto [length, input, output] = task_.axis();
  const bool merges = task_.pairing == Pairing::merge;
  const bool splits = task_.pairing == Pairing::split;
  return {
      .length = length,
      .input = {input_order_, merges ? Step::paired : Step::direct},
      .output = {output_order_, splits ? Step::paired : Step::direct},
      .input_stride = input,
      .output_stride = output,
      .is_packed = task_.loops.size() <= 1 && (merges || batch_.input_stride == length) &&
                   (splits || batch_.output_stride == length),
      .traffic = {.transforms = members,
                  .lanes = std::min(batch_.length, members),
                  .length = length,
                  .input_pitch = input_order_ == Order::across ? input : batch_.input_stride,
                  .output_pitch = output_order_ == Order::across ? output : batch_.output_stride,
                  .is_in_l2 = task_.source != Home::input && fits_l2_,
                  .input_format = task_.conversion.input,
                  .output_format = task_.conversion.output}};
}

// The first pass inherits the input side of the whole, and the last its output side.
PassRequest AxisPasses::request(std::span<const std::int64_t> lengths, std::size_t i,
                                std::int64_t members) const {
  PassRequest request = whole(members);
  if (lengths.size() == 1) return request;
  Traffic& traffic = request.traffic;
  const bool is_first = i == 0;
  const bool is_last = i + 1 == lengths.size();
  const std::int64_t lines = request.length / lengths[i];
  std::int64_t done = 1;
  for (const std::int64_t earlier : lengths.first(i)) done *= earlier;

  // A digit lies as it does in time until the pass that moves it to its place in frequency.
  const bool transposes = works_in_source_ ? is_last : is_first;
  const std::int64_t in_time = lines / done * request.input_stride;
  const std::int64_t in_frequency = done * request.output_stride;
  request.input_stride = is_first || works_in_source_ ? in_time : in_frequency;
  request.output_stride = is_last || !works_in_source_ ? in_frequency : in_time;
  request.input.order = transposes && is_last ? input_order_ : Order::across;
  request.output.order = transposes && is_first ? output_order_ : Order::across;
  traffic.input_pitch = request.input.order == Order::along ? lengths[i] : request.input_stride;
  traffic.output_pitch = request.output.order == Order::along ? lengths[i] : request.output_stride;

  if (!is_first) {
    request.input.step = Step::direct;
    traffic.input_format = {};
    traffic.is_in_l2 = fits_l2_;
  }
  if (!is_last) {
    request.output.step = Step::direct;
    traffic.output_format = {};
    traffic.in_columns = true;
  }
  request.length = traffic.length = lengths[i];
  request.is_packed = false;
  traffic.transforms *= lines;
  if (request.is_paired()) {
    request.arrangement = Arrangement::mirrored;
    traffic.lanes = lines;
  } else if (output_order_ == Order::along) {
    traffic.lanes = is_first || (works_in_source_ && !is_last) ? lengths.back() : lengths.front();
  }
  return request;
}

}  // namespace kilnfft::detail
