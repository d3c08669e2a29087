// Includes VDSP_FILE for floats, and then for doubles.
#define VDSP_REAL float
#define VDSP_COMPLEX DSPComplex
#define VDSP_SPLIT DSPSplitComplex
#define VDSP_GEMM cblas_sgemm
#define VDSP(name) name
#include VDSP_FILE
#undef VDSP_REAL
#undef VDSP_COMPLEX
#undef VDSP_SPLIT
#undef VDSP_GEMM
#undef VDSP

#define VDSP_REAL double
#define VDSP_COMPLEX DSPDoubleComplex
#define VDSP_SPLIT DSPDoubleSplitComplex
#define VDSP_GEMM cblas_dgemm
#define VDSP(name) name##D
#include VDSP_FILE
#undef VDSP_REAL
#undef VDSP_COMPLEX
#undef VDSP_SPLIT
#undef VDSP_GEMM
#undef VDSP

#undef VDSP_FILE
