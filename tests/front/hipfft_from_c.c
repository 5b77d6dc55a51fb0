/* hipFFT as a C program uses it. */
#include <hipfft/hipfftXt.h>

#define TRY(call)                                \
  do {                                           \
    const hipfftResult result = (call);          \
    if (result != HIPFFT_SUCCESS) return result; \
  } while (0)

/* A 512x512 transform of data on the host, with the steps in the order of hipFFT's overview. */
hipfftResult transform_on_two_gpus(int* gpus, void* signal, void* spectrum) {
  hipfftHandle plan;
  size_t work_bytes[2];
  hipLibXtDesc* data;
  TRY(hipfftCreate(&plan));
  TRY(hipfftSetStream(plan, NULL));
  TRY(hipfftXtSetGPUs(plan, 2, gpus));
  TRY(hipfftMakePlan2d(plan, 512, 512, HIPFFT_Z2Z, work_bytes));
  TRY(hipfftXtMalloc(plan, &data, HIPFFT_XT_FORMAT_INPLACE_SHUFFLED));
  TRY(hipfftXtMemcpy(plan, data, signal, HIPFFT_COPY_HOST_TO_DEVICE));
  TRY(hipfftXtExecDescriptor(plan, data, data, HIPFFT_FORWARD));
  TRY(hipfftXtMemcpy(plan, spectrum, data, HIPFFT_COPY_DEVICE_TO_HOST));
  TRY(hipfftXtFree(data));
  return hipfftDestroy(plan);
}
