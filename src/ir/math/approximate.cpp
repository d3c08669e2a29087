// What a GPU does in one instruction, for engines that have no such instruction.
#include "functions.hpp"

namespace metalloid::math::approximate {
namespace {

// Mirrors an angle a >= 0 about pi / 2. The bound keeps the result sane for an angle too large to have been reduced.
float mirrored(float a) { return atLeast(atMost(a, pi.high - a), -halfPi.high); }

} // namespace

// Results below the normal range are zero.
float exp2(float x) {
  const Whole twos = nearestWhole(x);
  const float power =
      polynomial(x - twos.value, 1.0f, 0.693147f, 0.24022247f, 0.055507112f, 0.009671294f, 0.0013269406f);
  const float scaled = fromBits(bitsOf(power) + (uint32_t(twos.integer) << fractionBits));
  return x < 128 ? (x < -126 ? 0 : scaled) : x + infinity;
}

float log2(float x) { return math::log2(x); }

// The last coefficient is nudged so that the peak is exactly 1.
float sin(float angle) {
  const float sine = oddSeries(mirrored(abs(angle)), -0.16666657f, 0.008333009f, -0.00019806012f, 2.5986e-06f);
  return flipSign(sine, bitsOf(angle));
}

float cos(float angle) {
  const float r = mirrored(abs(angle));
  const float cosine = polynomial(r * r, 1.0f, -0.4999993f, 0.04166397f, -0.0013855804f, 2.319188e-05f);
  return flipSign(cosine, bitsOf(halfPi.high - abs(angle)));
}

float sqrt(float x) { return math::sqrt(x); }
float rsqrt(float x) { return 1 / math::sqrt(x); }

} // namespace metalloid::math::approximate
