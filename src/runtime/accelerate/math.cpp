#include <Accelerate/vForce.h>

#include <cmath>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types
#define DEFINE(name, Real, parameters, ...)                                                                            \
  void name(Real* out, parameters(Real), const int* count) {                                                           \
    for (int i = 0, n = *count; i < n; ++i) out[i] = __VA_ARGS__;                                                      \
  }
#define ONE_ARRAY(Real) const Real* x
#define TWO_ARRAYS(Real) const Real *x, const Real *y
// NOLINTEND(bugprone-macro-parentheses)

#define DEFINE_BOTH(name, parameters, ...)                                                                             \
  DEFINE(vv##name, double, parameters, __VA_ARGS__)                                                                    \
  DEFINE(vv##name##f, float, parameters, __VA_ARGS__)
#define DEFINE_STANDARD_1(name) DEFINE_BOTH(name, ONE_ARRAY, std::name(x[i]))
#define DEFINE_STANDARD_2(name) DEFINE_BOTH(name, TWO_ARRAYS, std::name(x[i], y[i]))

VFORCE_STANDARD_OF_1(DEFINE_STANDARD_1)
VFORCE_STANDARD_OF_2(DEFINE_STANDARD_2)
DEFINE_BOTH(rec, ONE_ARRAY, 1 / x[i])
DEFINE_BOTH(rsqrt, ONE_ARRAY, 1 / std::sqrt(x[i]))
DEFINE_BOTH(int, ONE_ARRAY, std::trunc(x[i]))
DEFINE_BOTH(nint, ONE_ARRAY, std::rint(x[i]))
DEFINE_BOTH(div, TWO_ARRAYS, x[i] / y[i])
DEFINE_BOTH(pow, TWO_ARRAYS, std::pow(y[i], x[i]))
DEFINE_BOTH(pows, TWO_ARRAYS, std::pow(y[i], *x))

void vvsincos(double* sines, double* cosines, const double* x, const int* count) {
  for (int i = 0; i < *count; ++i) sincos(x[i], sines + i, cosines + i);
}

void vvsincosf(float* sines, float* cosines, const float* x, const int* count) {
  for (int i = 0; i < *count; ++i) sincosf(x[i], sines + i, cosines + i);
}
