// How each function is written once for many types. A file in detail/ is included again for each type, and sees:
//
//   SIMD_NAME    float          SIMD_SCALAR  simd_float1
//   SIMD_LANES   4              SIMD_VECTOR  simd_float4
//   SIMD_SIGNED  int            SIMD_MASK    simd_int4, which comparing two vectors gives
#pragma once
#pragma GCC system_header

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// GCC has no overloading in C, so there it gets the types alone.
#ifdef __cplusplus
#define SIMD_FUNCTION static inline
#elif defined(__clang__)
#define SIMD_FUNCTION static inline __attribute__((__overloadable__))
#endif

#ifdef __clang__
#define SIMD_COMPILER_HAS_REQUIRED_FEATURES 1
// Clang would warn wherever a vector of 32 bytes is passed without AVX.
#pragma clang diagnostic ignored "-Wpsabi"
#endif

#define SIMD_JOIN_NOW(first, second, third) first##second##third
#define SIMD_JOIN(first, second, third) SIMD_JOIN_NOW(first, second, third)
#define SIMD_OF(lanes) SIMD_JOIN(simd_, SIMD_NAME, lanes)
#define SIMD_SCALAR SIMD_OF(1)
#define SIMD_VECTOR SIMD_OF(SIMD_LANES)
#define SIMD_MASK SIMD_JOIN(simd_, SIMD_SIGNED, SIMD_LANES)
// The C library's function for the scalar: sinf or sin.
#define SIMD_LIBM(name) SIMD_JOIN(__builtin_, name, SIMD_SUFFIX)

// These are bodies of functions, in which an expression of `i` gives each lane.
#define SIMD_RETURN_EACH(lane)                                                                                         \
  SIMD_VECTOR result = {0};                                                                                            \
  for (int i = 0; i < SIMD_LANES; ++i) result[i] = lane;                                                               \
  return result
#define SIMD_RETURN_REDUCED(first, next)                                                                               \
  SIMD_SCALAR result = first;                                                                                          \
  for (int i = 1; i < SIMD_LANES; ++i) result = next;                                                                  \
  return result

// Gives simd_NAME its spelling simd::NAME.
#define SIMD_SPELL(name)                                                                                               \
  template <class... Values> auto name(Values... values) -> decltype(simd_##name(values...)) {                         \
    return simd_##name(values...);                                                                                     \
  }
