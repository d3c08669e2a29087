// The C library's functions, lane by lane. C has them under their own names, and C++ in simd::.
#pragma once
#pragma GCC system_header

#include "vector_types.h"

// clang-format off
#define SIMD_MATH_OF_1(X)                                                                                              \
  X(acos) X(asin) X(atan) X(cos) X(sin) X(tan) X(acosh) X(asinh) X(atanh) X(cosh) X(sinh) X(tanh) X(exp) X(exp2)       \
  X(expm1) X(log) X(log2) X(log10) X(log1p) X(fabs) X(cbrt) X(sqrt) X(erf) X(erfc) X(tgamma) X(lgamma) X(ceil)         \
  X(floor) X(rint) X(round) X(trunc)
#define SIMD_MATH_OF_2(X)                                                                                              \
  X(atan2) X(hypot) X(pow) X(fmod) X(remainder) X(copysign) X(nextafter) X(fdim) X(fmax) X(fmin)
// clang-format on

#ifdef __cplusplus
#include <cmath>
#include <limits>

namespace simd {
#define SIMD_USE_STANDARD(name) using std::name;
SIMD_MATH_OF_1(SIMD_USE_STANDARD)
SIMD_MATH_OF_2(SIMD_USE_STANDARD)
using std::fma;
using std::isfinite;
using std::isinf;
using std::isnan;
using std::isnormal;
#endif

#ifdef SIMD_FUNCTION
// The parentheses keep the macros of <tgmath.h> away.
#define SIMD_DEFINE_MATH_OF_1(name)                                                                                    \
  SIMD_FUNCTION SIMD_VECTOR(name)(SIMD_VECTOR x) { SIMD_RETURN_EACH(SIMD_LIBM(name)(x[i])); }
#define SIMD_DEFINE_MATH_OF_2(name)                                                                                    \
  SIMD_FUNCTION SIMD_VECTOR(name)(SIMD_VECTOR x, SIMD_VECTOR y) { SIMD_RETURN_EACH(SIMD_LIBM(name)(x[i], y[i])); }
#define SIMD_FOR_WIDTH "real_math.h"
#include "detail/each_real.h"
#endif

#ifdef __cplusplus
} // namespace simd
#endif
