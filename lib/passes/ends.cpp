#include "lib/passes/ends.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <optional>

#include "lib/passes/task.hpp"
#include "lib/problem/arrays.hpp"

namespace kilnfft::detail {
namespace {

// A sum on the way may exceed the result: a few times in a codelet or a pairing, and by the square
// root of the length in a convolution. So real and bf16 data is kept that far below the result,
// from its load to its store. f16 is far from overflowing fp32 anyway.
std::optional<double> input_gain(const Problem& problem, std::int64_t longest_convolution) {
  const bool is_bf16 = problem.precision == Precision::bf16;
  const bool is_safe =
      problem.precision == Precision::f16 && std::abs(problem.scale) <= FLT_MAX / 2;
  if (!is_bf16 && (!is_real(problem.kind) || is_safe)) return {};
  const int headroom_bits = 4 + (std::ilogb(longest_convolution) + 1) / 2;
  // A large scale comes first, so that undoing the gain cannot overflow it. A small one does for
  // bf16, which has bits to spare for what then underflows.
  const int scale_bits = std::max(std::ilogb(problem.scale), is_bf16 ? FLT_MIN_EXP - 1 : 0);
  return std::ldexp(1.0, scale_bits - headroom_bits);
}

// Both bins of two samples are real. Even a twiddle of 1 would spread a NaN from an imaginary part.
void read_real_parts(End& bins, std::span<Dimension> dimensions) {
  bins.format.form = Form::real;
  for (Dimension& dimension : dimensions) dimension.input_stride *= 2;
}

// A halved length's samples go in pairs. Any other's are the real parts of a complex signal, half
// of whose bins are never stored if it is odd.
void make_real(const Problem& problem, bool moves_pairs, Task& task,
               std::span<Dimension> dimensions) {
  const bool is_input = problem.kind == Kind::real_to_complex;
  End& samples = is_input ? task.input : task.output;
  End& bins = is_input ? task.output : task.input;
  const auto stride = is_input ? &Dimension::input_stride : &Dimension::output_stride;
  Dimension& axis = dimensions[problem.axes.size() - 1];
  if (!is_halved(problem)) {
    samples.format.form = Form::real;
    if (problem.axes.back().length == 2) {
      if (!is_input && problem.axes.size() == 1) read_real_parts(bins, dimensions);
      return;
    }
    bins.format.form = Form::cropped;
    bins.held = axis.length;
    if (!is_input) samples.gain *= 2;
  } else if (moves_pairs) {
    for (Dimension& dimension : dimensions) dimension.*stride /= 2;
    axis.*stride = 1;
  } else {
    samples.format.form = Form::apart;
    samples.imaginary_offset = axis.*stride;
    axis.*stride *= 2;
  }
}

std::uint32_t leading_word(double value, Precision precision) {
  if (precision == Precision::f32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value) >> 32);
}

}  // namespace

// Two samples would leave a transform of length 1, which no box has.
bool is_halved(const Problem& problem) {
  const std::int64_t samples = problem.axes.back().length;
  return is_real(problem.kind) && samples % 2 == 0 && samples > 2;
}

bool has_pairs(const Problem& problem) {
  if (!is_halved(problem)) return false;
  Array samples =
      problem.kind == Kind::real_to_complex ? input_array(problem) : output_array(problem);
  const bool has_neighbours = samples.indices.back().stride == 1;
  samples.indices.pop_back();
  return has_neighbours && std::ranges::all_of(samples.indices, [](const Array::Index& index) {
           return index.stride % 2 == 0;
         });
}

bool output_holds_middle(const Problem& problem) {
  return !is_narrow(problem.precision) &&
         (problem.kind != Kind::complex_to_real || problem.placement == Placement::in_place);
}

void set_ends(const Problem& problem, const EndOptions& options, Task& task,
              std::span<Dimension> dimensions) {
  task.input.conjugates = task.output.conjugates = is_inverse(problem.kind);
  const auto meet_array = [&](End& end) {
    end.format.is_narrow = is_narrow(problem.precision);
    end.is_bf16 = problem.precision == Precision::bf16;
  };
  if (task.is_first) meet_array(task.input);
  if (task.is_last) meet_array(task.output);

  const std::optional<double> gain = input_gain(problem, options.longest_convolution);
  const bool doubles = problem.kind == Kind::real_to_complex && is_halved(problem);
  if (task.is_first) task.input.gain = gain.value_or(1);
  if (gain ? task.is_last : task.is_first)
    task.output.gain = problem.scale / gain.value_or(1) / (doubles ? 2 : 1);

  if (is_real(problem.kind) &&
      (problem.kind == Kind::real_to_complex ? task.is_first : task.is_last))
    make_real(problem, options.moves_pairs, task, dimensions);
}

bool may_fold(const Task& task) {
  return (task.input.holds_bins() || task.output.holds_bins()) && !task.input.format.is_narrow &&
         !task.output.format.is_narrow;
}

std::int64_t folded_length(const Task& task) { return task.axis().length * (task.pairs() ? 2 : 1); }

// This undoes what make_real and set_ends have done for a complex transform.
Task with_folded_ends(Task task) {
  const bool is_input = task.output.holds_bins();
  End& samples = is_input ? task.input : task.output;
  End& bins = is_input ? task.output : task.input;
  if (!bins.pairs) {
    if (!is_input) samples.gain /= 2;
    return task;
  }
  const auto stride = is_input ? &Dimension::input_stride : &Dimension::output_stride;
  Dimension& axis = task.axes.front();
  if (samples.format.form == Form::apart) {
    axis.*stride /= 2;
  } else {
    for (Dimension& loop : task.loops) loop.*stride *= 2;
  }
  samples.format.form = Form::real;
  bins.format.form = Form::cropped;
  bins.pairs = false;
  bins.held = axis.length + 1;
  if (is_input) bins.gain *= 2;
  axis.length *= 2;
  return task;
}

double stored_bytes(double bytes, Format format) {
  const bool has_half = format.form == Form::real || format.form == Form::cropped;
  return bytes * (format.is_narrow ? 0.5 : 1) * (has_half ? 0.5 : 1);
}

bool does_ends(const KernelSpec& kernel, Format input, Format output) {
  if (kernel.schedule.is_folded())
    return folded_formats(kernel.schedule) == std::array{input, output};
  const VariantRow& own = row_of(kernel.variant);
  return kernel.variant == Variant::general || (input == own.input && output == own.output);
}

// Any interpreter's staged copies and pairings take any format.
Variant interpreter_for(const Schedule& outline, Format input, Format output) {
  if (outline.is_folded()) return outline.ascends() ? Variant::c2r : Variant::r2c;
  if (outline.reflects()) return outline.ascends() ? Variant::r2c : Variant::c2r;
  // A box's lists leave out the bins that are not stored.
  if (outline.output.is_cropped()) output.form = Form::complex;
  const bool is_plain = outline.arrangement != Arrangement::mirrored &&
                        (outline.input.is_buffered() || input.is_plain()) &&
                        (outline.output.is_buffered() || output.is_plain());
  return is_plain ? Variant::plain : Variant::general;
}

void bind_ends(const End& input, const End& output, Precision precision,
               device::PassArguments& arguments) {
  arguments.input_format = input.format;
  arguments.output_format = output.format;
  arguments.is_bf16 = input.is_bf16 || output.is_bf16;
  arguments.bins = std::max(input.held, output.held);
  const End& apart = input.format.form == Form::apart ? input : output;
  arguments.imaginary_offset =
      apart.imaginary_offset * apart.format.unit_bytes(element_bytes(precision));

  const auto imaginary_gain = [](const End& end) { return end.conjugates ? -end.gain : end.gain; };
  arguments.adjust_input = input.conjugates || input.gain != 1;
  arguments.input_gain[0] = leading_word(input.gain, precision);
  arguments.input_gain[1] = leading_word(imaginary_gain(input), precision);
  arguments.scale_output = output.conjugates || output.gain != 1;
  arguments.scale = {{output.gain, imaginary_gain(output)},
                     {static_cast<float>(output.gain), static_cast<float>(imaginary_gain(output))}};
}

}  // namespace kilnfft::detail
