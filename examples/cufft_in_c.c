/* A cuFFT program in C, which needs only another library on its link line. */
#include <cuda_runtime_api.h>
#include <cufft.h>
#include <math.h>
#include <stdio.h>

enum { n = 1000, tone = 50, bins = n / 2 + 1 };

int main(void) {
  static cufftReal samples[n];
  static cufftComplex spectrum[bins];
  for (int t = 0; t < n; ++t) samples[t] = (cufftReal)cos(2 * acos(-1) * tone * t / n);

  cufftHandle plan = 0;
  const cufftResult planned = cufftPlan1d(&plan, n, CUFFT_R2C, 1);
  if (planned != CUFFT_SUCCESS) {
    fprintf(stderr, "cufftPlan1d returned %d; KILNFFT_LOG=1 shows why\n", (int)planned);
    return 1;
  }
  void* data = NULL;
  const int failed =
      cudaMalloc(&data, sizeof spectrum) != cudaSuccess ||
      cudaMemcpy(data, samples, sizeof samples, cudaMemcpyHostToDevice) != cudaSuccess ||
      cufftExecR2C(plan, data, data) != CUFFT_SUCCESS ||
      cudaMemcpy(spectrum, data, sizeof spectrum, cudaMemcpyDeviceToHost) != cudaSuccess;
  cudaFree(data);
  cufftDestroy(plan);

  double noise = 0;
  for (int f = 0; f < bins; ++f) {
    noise += pow(spectrum[f].x - (f == tone ? n / 2.0 : 0), 2) + pow(spectrum[f].y, 2);
  }
  const double error = sqrt(noise) / (n / 2.0);
  printf("relative error %.1e\n", error);
  return !failed && error < 5e-7 ? 0 : 1;
}
