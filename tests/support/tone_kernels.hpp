// An oracle for problems too large for the host: a signal whose transform is known everywhere.
//
// Each member of the batch is a few tones, which light up single bins, and a few impulses, which
// reach every bin. All are placed by a hash of the member's index.
#pragma once

#include <cstdint>

namespace support {

// A packed forward problem in fp32, complex or real, of rank 3 at most.
struct ToneShape {
  std::int64_t lengths[3] = {1, 1, 1};
  std::int64_t batch = 1;
  bool is_real = false;
};

void write_tones(const ToneShape& shape, float* input);

// Relative L2, over every element. Even among 2^33 of them, one that is lost makes this 1e-5.
double error_of_tones(const ToneShape& shape, const float* output);

}  // namespace support
