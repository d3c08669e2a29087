// Each function is there for floats, and with a D after its name for doubles.
#pragma once

#include <Accelerate/cblas.h>

#include <stdbool.h>

typedef unsigned long vDSP_Length;
typedef long vDSP_Stride;

typedef struct DSPComplex {
  float real, imag;
} DSPComplex, COMPLEX;
typedef struct DSPDoubleComplex {
  double real, imag;
} DSPDoubleComplex, DOUBLE_COMPLEX;
typedef struct DSPSplitComplex {
  float *realp, *imagp;
} DSPSplitComplex, COMPLEX_SPLIT;
typedef struct DSPDoubleSplitComplex {
  double *realp, *imagp;
} DSPDoubleSplitComplex, DOUBLE_COMPLEX_SPLIT;

typedef struct OpaqueFFTSetup* FFTSetup;
typedef struct OpaqueFFTSetupD* FFTSetupD;
typedef struct vDSP_DFT_SetupStruct* vDSP_DFT_Setup;
typedef struct vDSP_DFT_SetupStructD* vDSP_DFT_SetupD;

typedef int FFTDirection, FFTRadix, vDSP_DFT_Direction;
enum { kFFTDirection_Forward = 1, kFFTDirection_Inverse = -1, FFT_FORWARD = 1, FFT_INVERSE = -1 };
enum { vDSP_DFT_FORWARD = 1, vDSP_DFT_INVERSE = -1 };
enum { kFFTRadix2, kFFTRadix3, kFFTRadix5, FFT_RADIX2 = 0, FFT_RADIX3, FFT_RADIX5 };
enum { vDSP_HANN_DENORM, vDSP_HALF_WINDOW, vDSP_HANN_NORM };

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define VDSP_IN(Element, name) const Element *name, vDSP_Stride name##Stride
#define VDSP_OUT(Element, name) Element *name, vDSP_Stride name##Stride

#define VDSP_FILE <Accelerate/vDSP_functions.h>
#include <Accelerate/vDSP_precisions.h>

void vDSP_vspdp(VDSP_IN(float, a), VDSP_OUT(double, c), vDSP_Length n);
void vDSP_vdpsp(VDSP_IN(double, a), VDSP_OUT(float, c), vDSP_Length n);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
