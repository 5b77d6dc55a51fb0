// The public headers, as a project on C++17 sees them, under nvcc too.
#include <hipfft/hipfftXt.h>

#include <kilnfft/kilnfft.hpp>

bool differ(const kilnfft::Plan& a, const kilnfft::Plan& b) {
  return a.problem() != b.problem() || a.problem().axes[0] != b.problem().axes[0];
}
