// The kernels that the stream tests run beside the library's.
#pragma once

#include "kilnfft/kilnfft.hpp"

namespace support {

// Enqueues blocks that each hold a third of a multiprocessor for up to `most_cycles`.
void hog_gpu(int blocks, long long most_cycles, kilnfft::Stream stream);

// Adds the number of 4-byte words that differ to the unsigned at `count`.
void count_differences(const void* a, const void* b, std::size_t bytes, void* count,
                       kilnfft::Stream stream);

// The first lets the next launch start, and writes the word later. The second starts as soon as it
// may, and counts a read of any other value.
void write_after_releasing(int* word, int value, kilnfft::Stream stream);
void read_before_waiting(const int* word, int value, int* stale, kilnfft::Stream stream);

}  // namespace support
