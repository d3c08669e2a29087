// The C library's functions over arrays: vvexp for doubles, and vvexpf for floats. The result comes first.
#pragma once

// clang-format off
#define VFORCE_STANDARD_OF_1(X)                                                                                        \
  X(exp) X(exp2) X(expm1) X(log) X(log2) X(log10) X(log1p) X(logb) X(sqrt) X(cbrt) X(fabs) X(floor) X(ceil)            \
  X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh)
#define VFORCE_STANDARD_OF_2(X) X(atan2) X(fmod) X(remainder) X(copysign) X(nextafter)
// clang-format on

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define VFORCE_DECLARE_1(name)                                                                                         \
  void vv##name(double* out, const double* x, const int* count);                                                       \
  void vv##name##f(float* out, const float* x, const int* count);
#define VFORCE_DECLARE_2(name)                                                                                         \
  void vv##name(double* out, const double* x, const double* y, const int* count);                                      \
  void vv##name##f(float* out, const float* x, const float* y, const int* count);
VFORCE_STANDARD_OF_1(VFORCE_DECLARE_1)
VFORCE_STANDARD_OF_2(VFORCE_DECLARE_2)
VFORCE_DECLARE_1(rec)
VFORCE_DECLARE_1(rsqrt)
VFORCE_DECLARE_1(int)
VFORCE_DECLARE_1(nint)
VFORCE_DECLARE_2(div)

// These take the exponents, or the one exponent, before the bases.
VFORCE_DECLARE_2(pow)
VFORCE_DECLARE_2(pows)

void vvsincos(double* sines, double* cosines, const double* x, const int* count);
void vvsincosf(float* sines, float* cosines, const float* x, const int* count);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
