// The circular functions and their inverses.
#include "functions.hpp"

namespace metalloid::math {
namespace {

// quarters * pi / 2 + rest, where |rest| <= pi / 4.
struct Angle {
  float rest;
  uint32_t quarters;
};

// The 64 bits from place `start` of high:low.
uint64_t window(uint64_t high, uint64_t low, uint32_t start) { return high << start | low >> 1 >> (63 - start); }

// Payne and Hanek's reduction: only 96 bits of 2 / pi matter to a * 2 / pi modulo 4, and a's exponent says which.
Angle reduceLarge(float a) {
  // 2 / pi, after 32 zeros.
  constexpr uint64_t word0 = 0x00000000a2f9836e, word1 = 0x4e441529fc2757d1, word2 = 0xf534ddc0db629599,
                     word3 = 0x3c439041fe5163ab;
  const uint32_t start = (bitsOf(a) >> fractionBits) - 120;
  const uint64_t first = start < 64 ? word0 : start < 128 ? word1 : word2;
  const uint64_t second = start < 64 ? word1 : start < 128 ? word2 : word3;
  const uint64_t third = start < 64 ? word2 : word3;
  const uint64_t digits = (bitsOf(a) & 0x7fffff) | 0x800000;
  const uint64_t turns =
      digits * window(first, second, start % 64) + (digits * (window(second, third, start % 64) >> 32) >> 32);
  return {times(float(int64_t(turns << 2)) * 0x1p-64f, halfPi), uint32_t((turns + (uint64_t(1) << 61)) >> 62)};
}

// For a >= 0. The one branch is rarely taken by any lane.
Angle reduce(float a) {
  if (a > 0x1p15f && a < infinity) [[unlikely]]
    return reduceLarge(a);
  constexpr float halfPiLowest = -1.7151245e-15f;
  const Whole quarters = nearestWhole(a, 1 / halfPi.high);
  return {fma(-quarters.value, halfPiLowest, fma(-quarters.value, halfPi, a)), uint32_t(quarters.integer)};
}

// The angle pi * a.
Angle reduceHalfTurns(float a) {
  a = fma(-2, rint(0.5f * a), a);
  const Whole quarters = nearestWhole(a, 2);
  return {times(fma(-0.5f, quarters.value, a), pi), uint32_t(quarters.integer)};
}

float sine(Angle angle) {
  const float sin = oddSeries(angle.rest, -0.16666654f, 0.008332102f, -0.00019506797f);
  const float cos = polynomial(angle.rest * angle.rest, 1.0f, -0.5f, 0.041666646f, -0.0013887301f, 2.4430665e-05f);
  return flipSign(angle.quarters & 1 ? cos : sin, angle.quarters << 30);
}

float cosine(Angle angle) { return sine({angle.rest, angle.quarters + 1}); }

// asin(|x|) if |x| <= 1/2, else acos(|x|) / 2.
float arcsineOfReduced(float x) {
  const float a = abs(x), square = a > 0.5f ? fma(-0.5f, a, 0.5f) : a * a, root = a > 0.5f ? sqrt(square) : a;
  return fma(square * polynomial(square, 0.16666754f, 0.07495252f, 0.04547604f, 0.024152093f, 0.042211797f), root,
             root);
}

float minus(Wide a, float b) { return a.high - (b - a.low); }

// For t in [0, 1].
float arctangent(float t) {
  return oddSeries(t, -0.33333153f, 0.19993769f, -0.14211024f, 0.10665893f, -0.075519934f, 0.043209426f, -0.01636652f,
                   0.0029203598f);
}

} // namespace

float sin(float x) { return flipSign(sine(reduce(abs(x))), bitsOf(x)); }
float cos(float x) { return cosine(reduce(abs(x))); }

float tan(float x) {
  const Angle angle = reduce(abs(x));
  return flipSign(sine(angle) / cosine(angle), bitsOf(x));
}

// Adding zero makes each root +0, from which tanpi gets the signs of its roots and poles.
float sinpi(float x) { return flipSign(sine(reduceHalfTurns(abs(x))) + 0.0f, bitsOf(x)); }
float cospi(float x) { return cosine(reduceHalfTurns(abs(x))) + 0.0f; }
float tanpi(float x) { return sinpi(x) / cospi(x); }

float asin(float x) {
  const float angle = arcsineOfReduced(x);
  return copysign(abs(x) > 0.5f ? minus(halfPi, 2 * angle) : angle, x);
}

float acos(float x) {
  const float angle = arcsineOfReduced(x);
  const float nearEnd = x > 0 ? 2 * angle : minus(pi, 2 * angle);
  return abs(x) > 0.5f ? nearEnd : minus(halfPi, copysign(angle, x));
}

float atan(float x) {
  const float a = abs(x), angle = arctangent(a > 1 ? 1 / a : a);
  return copysign(a > 1 ? minus(halfPi, angle) : angle, x);
}

float atan2(float y, float x) {
  const float rise = abs(y), run = abs(x);
  const bool steep = rise > run;
  const float ratio = (steep ? run : rise) / (steep ? rise : run);
  // Two zeros, or two infinities, have no ratio.
  const float shallow = arctangent(rise != run ? ratio : rise == 0 ? 0.0f : 1.0f);
  const float acute = steep ? minus(halfPi, shallow) : shallow;
  return copysign(isNegative(x) ? minus(pi, acute) : acute, y);
}

} // namespace metalloid::math
