// Every function of the math library. Stored libraries hold these names, so none is ever removed.
#pragma once

#include "floats.hpp"

namespace metalloid::math {

// exponential.cpp
float exp(float x) MATH(exp);
float exp2(float x) MATH(exp2);
float exp10(float x) MATH(exp10);
float log(float x) MATH(log);
float log2(float x) MATH(log2);
float log10(float x) MATH(log10);
float pow(float x, float y) MATH(pow);
float powr(float x, float y) MATH(powr);
float sinh(float x) MATH(sinh);
float cosh(float x) MATH(cosh);
float tanh(float x) MATH(tanh);
float asinh(float x) MATH(asinh);
float acosh(float x) MATH(acosh);
float atanh(float x) MATH(atanh);

// trigonometric.cpp
float sin(float x) MATH(sin);
float cos(float x) MATH(cos);
float tan(float x) MATH(tan);
float sinpi(float x) MATH(sinpi);
float cospi(float x) MATH(cospi);
float tanpi(float x) MATH(tanpi);
float asin(float x) MATH(asin);
float acos(float x) MATH(acos);
float atan(float x) MATH(atan);
float atan2(float y, float x) MATH(atan2);

// exact.cpp
float squareRoot(float x) MATH(sqrt);
float rsqrt(float x) MATH(rsqrt);
float divide(float x, float y) MATH(divide);
float fmod(float x, float y) MATH(fmod);
float ldexp(float x, int exponent) MATH(ldexp);
float frexpFraction(float x) MATH(frexp_fraction);
int frexpExponent(float x) MATH(frexp_exponent);
int ilogb(float x) MATH(ilogb);

// approximate.cpp: the six that an engine may replace with an instruction.
namespace approximate {
float exp2(float x) MATH(fast_exp2);
float log2(float x) MATH(fast_log2);
float sin(float angle) MATH(fast_sin);
float cos(float angle) MATH(fast_cos);
float sqrt(float x) MATH(fast_sqrt);
float rsqrt(float x) MATH(fast_rsqrt);
} // namespace approximate

// relaxed.cpp: the rest of fast math, built on those six.
namespace relaxed {
float exp(float x) MATH(relaxed_exp);
float exp10(float x) MATH(relaxed_exp10);
float log(float x) MATH(relaxed_log);
float log10(float x) MATH(relaxed_log10);
float pow(float x, float y) MATH(relaxed_pow);
float powr(float x, float y) MATH(relaxed_powr);
float sin(float x) MATH(relaxed_sin);
float cos(float x) MATH(relaxed_cos);
float tan(float x) MATH(relaxed_tan);
float tanh(float x) MATH(relaxed_tanh);
float divide(float x, float y) MATH(relaxed_divide);
} // namespace relaxed

// The parts that precise and fast functions have in common.

// pow(x, y), given |x|^y.
inline float signedPower(float x, float y, float magnitude) {
  const bool whole = rint(y) == y, odd = whole && rint(0.5f * y) != 0.5f * y;
  const float power = !whole && isPositiveAndFinite(-x) ? notANumber : odd ? copysign(magnitude, x) : magnitude;
  return y == 0 ? 1 : power;
}

// tanh(x), given 1 / (e^(2|x|) + 1). That form cancels near zero.
inline float tanhFromLogistic(float x, float logistic) {
  const float small = oddSeries(abs(x), -0.33332622f, 0.13313527f, -0.052231405f, 0.015640892f);
  return copysign(abs(x) < 0.6f ? small : fma(-2, logistic, 1), x);
}

} // namespace metalloid::math
