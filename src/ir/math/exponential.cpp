// Exponentials, logarithms, powers and the hyperbolic functions.
#include "functions.hpp"

namespace metalloid::math {
namespace {

constexpr float sqrtOfHalf = 0.70710677f;
// Past this, a power of two is zero or infinite.
constexpr float exponentLimit = 160;

// e^r * 2^exponent, for |r| <= ln(2) / 2.
float scaledExp(float r, int exponent) {
  return scale(polynomial(r, 1.0f, 1.0f, 0.49999994f, 0.16666521f, 0.041668266f, 0.008368676f, 0.0013820743f),
               exponent);
}

// e^x * 2^exponent
float expTimesPowerOfTwo(float x, int exponent) {
  x = within(x, exponentLimit * ln2.high);
  const Whole twos = nearestWhole(x, log2OfE.high);
  return scaledExp(fma(-twos.value, ln2, x), twos.integer + exponent);
}

// The logarithm of x, in the base in which 2 and e have the given logarithms.
float logarithm(float x, Wide ofTwo, Wide ofE) {
  const Split parts = split(x, sqrtOfHalf);
  const float f = parts.fraction - 1, twos = float(parts.exponent);
  const float tail = f * polynomial(f, -0.49999988f, 0.33333325f, -0.250016f, 0.20001999f, -0.16608757f, 0.14181265f,
                                    -0.13244839f, 0.12908173f, -0.076219074f);
  const float ofFraction = fma(f, ofE.high, f * fma(tail, ofE.high, ofE.low));
  const float result = fma(twos, ofTwo.high, ofTwo.low == 0 ? ofFraction : fma(twos, ofTwo.low, ofFraction));
  const float outside = x < 0 ? notANumber : x, edge = x == 0 ? -infinity : outside;
  return isPositiveAndFinite(x) ? result : edge;
}

// ln(1 + x), for x >= 0.
float logOfOnePlus(float x) {
  const float sum = 1 + x, lost = x - (sum - 1);
  return log(sum) + (x < 0x1p24f ? lost / sum : 0);
}

// ln(1 + x + excess), where the excess approaches x as x grows, and is not used once it may have overflowed.
float logOfOnePlusBoth(float x, float excess) {
  const bool huge = x > 0x1p30f;
  return logOfOnePlus(huge ? x : x + excess) + (huge ? ln2.high : 0);
}

// For |a| >= |b|, or a = 0.
Wide exactSum(float a, float b) {
  const float sum = a + b;
  return {sum, b - (sum - a)};
}

// log2(x) to about 30 bits, for a positive finite x, through ln(m) = 2 atanh((m - 1) / (m + 1)).
Wide wideLog2(float x) {
  const Split parts = split(x, sqrtOfHalf);
  const float f = parts.fraction - 1, inverse = 1 / (f + 2), s = f * inverse;
  const float sLow = fma(-s, f, fma(-2, s, f)) * inverse, square = s * s;
  const float series = square * polynomial(square, 0.3333333f, 0.20000486f, 0.14249383f, 0.12140005f);
  const Wide atanh = exactSum(s, fma(s, series, fma(sLow, square, sLow)));
  const Wide factor{2 * log2OfE.high, 2 * log2OfE.low};
  const float high = atanh.high * factor.high;
  const float low = fma(atanh.low, factor.high, fma(atanh.high, factor.low, fma(atanh.high, factor.high, -high)));
  const Wide sum = exactSum(float(parts.exponent), high);
  return {sum.high, sum.low + low};
}

// 2^x * 2^exponent, for |x| <= 1/2. Only the last sum rounds by much, so a small power is mostly the nearest float.
float scaledExp2(Wide x, int exponent) {
  const float r = x.high * ln2.high;
  const float rLow = fma(x.low, ln2.high, fma(x.high, ln2, -r));
  const float tail = r * r * polynomial(r, 0.5f, 0.16666666f, 0.04166646f, 0.008333586f, 0.0013935259f, 0.00019733404f);
  const Wide head = exactSum(1, r);
  return scale(head.high + (head.low + fma(rLow, head.high, tail)), exponent);
}

// x^y for x >= 0, but NaN for 0^0, inf^0 and 1^inf.
float positivePower(float x, float y) {
  const Wide logarithm = wideLog2(x);
  const float product = y * (isPositiveAndFinite(x) ? logarithm.high : x == 0 ? -infinity : x);
  const float low = fma(y, logarithm.low, fma(y, logarithm.high, -product));
  const float bounded = within(product, exponentLimit);
  const Whole twos = nearestWhole(bounded);
  return scaledExp2(exactSum(bounded - twos.value, bounded == product ? low : 0), twos.integer);
}

} // namespace

float exp(float x) { return expTimesPowerOfTwo(x, 0); }

float exp2(float x) {
  x = within(x, exponentLimit);
  const Whole twos = nearestWhole(x);
  return scaledExp((x - twos.value) * ln2.high, twos.integer);
}

float exp10(float x) {
  x = within(x, exponentLimit * log10Of2.high);
  const Whole twos = nearestWhole(x, log2Of10);
  return scaledExp(times(fma(-twos.value, log10Of2, x), ln10), twos.integer);
}

float log(float x) { return logarithm(x, ln2, {1, 0}); }
float log2(float x) { return logarithm(x, {1, 0}, log2OfE); }
float log10(float x) { return logarithm(x, log10Of2, log10OfE); }

float pow(float x, float y) {
  const float magnitude = positivePower(abs(x), y);
  return signedPower(x, y, x == 1 || (x == -1 && !isNan(y)) ? 1 : magnitude);
}

float powr(float x, float y) {
  const float power = positivePower(abs(x), y);
  return x < 0 ? notANumber : power;
}

float sinh(float x) {
  const float a = abs(x), half = expTimesPowerOfTwo(a, -1);
  const float small = oddSeries(a, 0.16666667f, 0.008333311f, 0.00019842635f, 2.783925e-06f);
  return copysign(a < 1 ? small : half - 0.25f / half, x);
}

float cosh(float x) {
  const float half = expTimesPowerOfTwo(abs(x), -1);
  return half + 0.25f / half;
}

float tanh(float x) { return tanhFromLogistic(x, 1 / (exp(2 * abs(x)) + 1)); }

float asinh(float x) { return copysign(logOfOnePlusBoth(abs(x), x * x / (1 + sqrt(fma(x, x, 1)))), x); }

float acosh(float x) {
  const float above = x - 1, result = logOfOnePlusBoth(above, sqrt(fma(above, above, 2 * above)));
  return x < 1 ? notANumber : result;
}

float atanh(float x) { return copysign(0.5f * logOfOnePlus(2 * (abs(x) / (1 - abs(x)))), x); }

} // namespace metalloid::math
