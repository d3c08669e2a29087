// The functions that are exact or correctly rounded.
#include "functions.hpp"

namespace metalloid::math {

// These two are here to be out of reach of a kernel's fast-math flags.
float squareRoot(float x) { return sqrt(x); }
float divide(float x, float y) { return x / y; }

// One third-order step from an exact residual.
float rsqrt(float x) {
  const float estimate = 1 / sqrt(x), root = x * estimate;
  const float residual = fma(-fma(x, estimate, -root), estimate, fma(-root, estimate, 1));
  const float refined = fma(estimate * residual, fma(0.375f, residual, 0.5f), estimate);
  return isPositiveAndFinite(x) ? refined : estimate;
}

// Long division, some 20 bits a step. A quotient that was rounded up leaves a negative rest, which is still exact.
float fmod(float x, float y) {
  const float divisor = abs(y);
  float rest = abs(x) < infinity && divisor > 0 ? abs(x) : notANumber;
  while (rest >= divisor) {
    const int gap = frexpExponent(rest) - frexpExponent(divisor);
    const float step = ldexp(divisor, gap > 21 ? gap - 21 : 0);
    // A negative rest must not be so small that it is flushed.
    const bool isTiny = step < 0x1p-64f;
    const float lift = isTiny ? 0x1p40f : 1, lifted = fma(-__builtin_truncf(rest / step), step * lift, rest * lift);
    rest = (lifted < 0 ? lifted + step * lift : lifted) * (isTiny ? 0x1p-40f : 1);
  }
  return copysign(rest, x);
}

float ldexp(float x, int exponent) {
  const auto limited = [](int value, int limit) { return value < -limit ? -limit : value > limit ? limit : value; };
  return scale(frexpFraction(x), limited(frexpExponent(x) + limited(exponent, 400), 200));
}

float frexpFraction(float x) { return isPositiveAndFinite(abs(x)) ? copysign(split(abs(x), 0.5f).fraction, x) : x; }
int frexpExponent(float x) { return isPositiveAndFinite(abs(x)) ? split(abs(x), 0.5f).exponent : 0; }

int ilogb(float x) {
  return isPositiveAndFinite(abs(x)) ? split(abs(x), 1).exponent : abs(x) == infinity ? INT32_MAX : INT32_MIN;
}

} // namespace metalloid::math
