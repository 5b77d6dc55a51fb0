// All that happens where a problem's data meets the user's arrays. The device's half is
// codelets/device/ends.cuh.
#pragma once

#include <cstdint>
#include <span>

#include "lib/model/kernel/kernel_spec.hpp"

namespace kilnfft::detail {

struct Task;

// How a task's or a pass's input or output differs from plain complex numbers that need no scaling.
struct End {
  Format format;
  bool is_bf16 = false;
  // It holds the bins of an even real length, which is transformed as a complex one of half of it;
  // see codelets/device/pairing.cuh.
  bool pairs = false;
  bool conjugates = false;
  double gain = 1;                    // an input's is a power of two
  std::int64_t held = 0;              // the bins, if it is cropped
  std::int64_t imaginary_offset = 0;  // in real elements, between samples that are apart

  [[nodiscard]] bool holds_bins() const { return pairs || held > 0; }
};

// What a strategy has settled about a problem's ends.
struct EndOptions {
  bool moves_pairs = false;              // has_pairs(), and the pointer is aligned to match
  bool pairs_apart = false;              // the pairing is a task of its own
  std::int64_t longest_convolution = 1;  // the length that it transforms
};

// Whether the real axis is done as a complex one of half its length.
bool is_halved(const Problem& problem);
// Whether, besides, the real array's strides let it be read or written two samples at a time.
bool has_pairs(const Problem& problem);
// Whether the output can hold the complex data between two tasks.
bool output_holds_middle(const Problem& problem);

// Sets the ends of a task that knows whether it is first or last. Where it meets a real array, it
// also changes the strides of the problem's axes and loops to count that end's units.
void set_ends(const Problem& problem, const EndOptions& options, Task& task,
              std::span<Dimension> dimensions);

// Whether it is a real axis that a folded tile could do.
bool may_fold(const Task& task);
std::int64_t folded_length(const Task& task);
// Such a task as that tile sees it, with single samples and no pairing.
Task with_folded_ends(Task task);

// Whether an array in this format has room for complex numbers in working precision.
inline bool holds_working_data(Format format) {
  return format.form == Form::complex && !format.is_narrow;
}
// Of data that takes `bytes` as complex numbers in working precision.
double stored_bytes(double bytes, Format format);
// Whether a fixed kernel reads the one format at its start and writes the other at its end.
bool does_ends(const KernelSpec& kernel, Format input, Format output);
// The least that an interpreter must be to run the outline.
Variant interpreter_for(const Schedule& outline, Format input, Format output);

void bind_ends(const End& input, const End& output, Precision precision,
               device::PassArguments& arguments);

}  // namespace kilnfft::detail
