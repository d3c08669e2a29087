// What a GPU does in one instruction, for engines that have no such instruction.
#include "functions.hpp"

namespace metalloid::math::approximate {
namespace {

// Mirrors an angle a >= 0 about pi / 2. The bound keeps the result sane for an angle too large to have been reduced.
float mirrored(float a) { return atLeast(atMost(a, pi.high - a), -halfPi.high); }

} // namespace

// Results below the normal range are zero: at the bounds, the power of two is zero or infinity.
float exp2(float x) {
  const float bounded = atLeast(atMost(x, exponentBias + 1), -exponentBias), twos = __builtin_floorf(bounded);
  return polynomial(bounded - twos, 1.0f, 0.6931513f, 0.24016444f, 0.055799913f, 0.009017029f, 0.0018671305f) *
         powerOfTwo(nearestWhole(twos).integer);
}

float log2(float x) { return math::log2(x); }

// These two are far better than Metal promises, since FFTs take their twiddle factors from them.
// The last coefficients are nudged so that the peak is exactly 1.
float sin(float angle) {
  const float sine =
      oddSeries(mirrored(abs(angle)), -0.16666667f, 0.008333347f, -0.00019842446f, 2.7600486e-06f, -2.5277398e-08f);
  return flipSign(sine, bitsOf(angle));
}

float cos(float angle) {
  const float r = mirrored(abs(angle));
  const float cosine = polynomial(r * r, 1.0f, -0.5f, 0.041666657f, -0.0013888587f, 2.4770297e-05f, -2.6211953e-07f);
  return flipSign(cosine, bitsOf(halfPi.high - abs(angle)));
}

float sqrt(float x) { return math::sqrt(x); }
float rsqrt(float x) { return 1 / math::sqrt(x); }

} // namespace metalloid::math::approximate
