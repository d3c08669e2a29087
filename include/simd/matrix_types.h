// A matrix is named by its columns, and then its rows.
#pragma once
#pragma GCC system_header

#include "vector_types.h"

#ifndef __METAL_VERSION__
#define SIMD_DEFINE_MATRIX(name, count, rows)                                                                          \
  typedef struct {                                                                                                     \
    simd_##name##rows columns[count];                                                                                  \
  } simd_##name##count##x##rows;                                                                                       \
  typedef simd_##name##count##x##rows matrix_##name##count##x##rows;
#define SIMD_EACH_SHAPE(X, name)                                                                                       \
  X(name, 2, 2)                                                                                                        \
  X(name, 2, 3) X(name, 2, 4) X(name, 3, 2) X(name, 3, 3) X(name, 3, 4) X(name, 4, 2) X(name, 4, 3) X(name, 4, 4)
#define SIMD_DEFINE_MATRICES(name) SIMD_EACH_SHAPE(SIMD_DEFINE_MATRIX, name)
SIMD_DEFINE_MATRICES(float)
SIMD_DEFINE_MATRICES(double)
SIMD_HALF(SIMD_DEFINE_MATRICES)

// The real part is the last.
typedef struct {
  simd_float4 vector;
} simd_quatf;
typedef struct {
  simd_double4 vector;
} simd_quatd;

#ifdef __cplusplus
#include "detail/matrix_class.h"
#endif
#endif
