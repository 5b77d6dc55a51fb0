/* hipFFT's extensions: 16-bit types, and several GPUs. */
#ifndef KILNFFT_HIPFFTXT_H
#define KILNFFT_HIPFFTXT_H

#include <library_types.h>

#include "hipfft.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As HIP's own headers have them on NVIDIA hardware. */
#ifndef hipDataType
#define hipDataType cudaDataType
#endif
#ifndef HIP_R_16F
#define HIP_R_16F CUDA_R_16F
#endif
#ifndef HIP_C_16F
#define HIP_C_16F CUDA_C_16F
#endif
#ifndef HIP_R_16BF
#define HIP_R_16BF CUDA_R_16BF
#endif
#ifndef HIP_C_16BF
#define HIP_C_16BF CUDA_C_16BF
#endif
#ifndef HIP_R_32F
#define HIP_R_32F CUDA_R_32F
#endif
#ifndef HIP_C_32F
#define HIP_C_32F CUDA_C_32F
#endif
#ifndef HIP_R_64F
#define HIP_R_64F CUDA_R_64F
#endif
#ifndef HIP_C_64F
#define HIP_C_64F CUDA_C_64F
#endif

hipfftResult hipfftXtMakePlanMany(hipfftHandle plan, int rank, long long* n, long long* inembed,
                                  long long istride, long long idist, hipDataType input,
                                  long long* onembed, long long ostride, long long odist,
                                  hipDataType output, long long batch, size_t* sizes,
                                  hipDataType execution);
hipfftResult hipfftXtGetSizeMany(hipfftHandle plan, int rank, long long* n, long long* inembed,
                                 long long istride, long long idist, hipDataType input,
                                 long long* onembed, long long ostride, long long odist,
                                 hipDataType output, long long batch, size_t* sizes,
                                 hipDataType execution);
hipfftResult hipfftXtExec(hipfftHandle plan, void* input, void* output, int direction);

#define MAX_HIP_DESCRIPTOR_GPUS 64

/* Each GPU's share of an array. */
typedef struct hipXtDesc_t {
  int version;
  int nGPUs;
  int GPUs[MAX_HIP_DESCRIPTOR_GPUS];
  void* data[MAX_HIP_DESCRIPTOR_GPUS];
  size_t size[MAX_HIP_DESCRIPTOR_GPUS];
  void* hipXtState;
} hipXtDesc;

typedef enum hiplibFormat_t { HIPLIB_FORMAT_HIPFFT, HIPLIB_FORMAT_UNDEFINED } hiplibFormat;

typedef struct hipLibXtDesc_t {
  int version;
  hipXtDesc* descriptor;
  hiplibFormat library;
  int subFormat; /* a hipfftXtSubFormat, which a transform may change */
  void* libDescriptor;
} hipLibXtDesc;

typedef enum hipfftXtSubFormat_t {
  HIPFFT_XT_FORMAT_INPUT,
  HIPFFT_XT_FORMAT_OUTPUT,
  HIPFFT_XT_FORMAT_INPLACE,
  HIPFFT_XT_FORMAT_INPLACE_SHUFFLED,
  HIPFFT_XT_FORMAT_1D_INPUT_SHUFFLED,
  HIPFFT_FORMAT_UNDEFINED,
} hipfftXtSubFormat;

typedef enum hipfftXtCopyType_t {
  HIPFFT_COPY_HOST_TO_DEVICE,
  HIPFFT_COPY_DEVICE_TO_HOST,
  HIPFFT_COPY_DEVICE_TO_DEVICE,
  HIPFFT_COPY_UNDEFINED,
} hipfftXtCopyType;

/* Set the GPUs before making the plan. A device side of a copy is a hipLibXtDesc. */
hipfftResult hipfftXtSetGPUs(hipfftHandle plan, int count, int* gpus);
hipfftResult hipfftXtMalloc(hipfftHandle plan, hipLibXtDesc** descriptor, hipfftXtSubFormat format);
hipfftResult hipfftXtMemcpy(hipfftHandle plan, void* target, void* source,
                            hipfftXtCopyType direction);
hipfftResult hipfftXtFree(hipLibXtDesc* descriptor);

hipfftResult hipfftXtExecDescriptorC2C(hipfftHandle plan, hipLibXtDesc* input, hipLibXtDesc* output,
                                       int direction);
hipfftResult hipfftXtExecDescriptorR2C(hipfftHandle plan, hipLibXtDesc* input,
                                       hipLibXtDesc* output);
hipfftResult hipfftXtExecDescriptorC2R(hipfftHandle plan, hipLibXtDesc* input,
                                       hipLibXtDesc* output);
hipfftResult hipfftXtExecDescriptorZ2Z(hipfftHandle plan, hipLibXtDesc* input, hipLibXtDesc* output,
                                       int direction);
hipfftResult hipfftXtExecDescriptorD2Z(hipfftHandle plan, hipLibXtDesc* input,
                                       hipLibXtDesc* output);
hipfftResult hipfftXtExecDescriptorZ2D(hipfftHandle plan, hipLibXtDesc* input,
                                       hipLibXtDesc* output);
hipfftResult hipfftXtExecDescriptor(hipfftHandle plan, hipLibXtDesc* input, hipLibXtDesc* output,
                                    int direction);

/* kilnFFT has no callbacks: these calls return HIPFFT_NOT_SUPPORTED. */
typedef enum hipfftXtCallbackType_t {
  HIPFFT_CB_LD_COMPLEX,
  HIPFFT_CB_LD_COMPLEX_DOUBLE,
  HIPFFT_CB_LD_REAL,
  HIPFFT_CB_LD_REAL_DOUBLE,
  HIPFFT_CB_ST_COMPLEX,
  HIPFFT_CB_ST_COMPLEX_DOUBLE,
  HIPFFT_CB_ST_REAL,
  HIPFFT_CB_ST_REAL_DOUBLE,
  HIPFFT_CB_UNDEFINED,
} hipfftXtCallbackType;

typedef hipfftComplex (*hipfftCallbackLoadC)(void*, size_t, void*, void*);
typedef void (*hipfftCallbackStoreC)(void*, size_t, hipfftComplex, void*, void*);
typedef hipfftDoubleComplex (*hipfftCallbackLoadZ)(void*, size_t, void*, void*);
typedef void (*hipfftCallbackStoreZ)(void*, size_t, hipfftDoubleComplex, void*, void*);
typedef hipfftReal (*hipfftCallbackLoadR)(void*, size_t, void*, void*);
typedef void (*hipfftCallbackStoreR)(void*, size_t, hipfftReal, void*, void*);
typedef hipfftDoubleReal (*hipfftCallbackLoadD)(void*, size_t, void*, void*);
typedef void (*hipfftCallbackStoreD)(void*, size_t, hipfftDoubleReal, void*, void*);

hipfftResult hipfftXtSetCallback(hipfftHandle plan, void** callbacks, hipfftXtCallbackType type,
                                 void** data);
hipfftResult hipfftXtClearCallback(hipfftHandle plan, hipfftXtCallbackType type);
hipfftResult hipfftXtSetCallbackSharedSize(hipfftHandle plan, hipfftXtCallbackType type,
                                           size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
