/* Plans through hipFFT's interface. */
#include <hipfft/hipfft.h>

int main(void) {
  hipfftHandle plan = 0;
  return hipfftPlan1d(&plan, 16, HIPFFT_C2C, 1) != HIPFFT_SUCCESS ||
         hipfftDestroy(plan) != HIPFFT_SUCCESS;
}
