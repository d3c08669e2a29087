// What the math functions share. They are compiled to bitcode, never for the host, and are free of branches and tables
// because the CPU engine runs both sides of a branch for 32 lanes. Nothing is contracted, so engines agree to the bit.
#pragma once

#include <stdint.h> // NOLINT(modernize-deprecated-headers): no C++ library exists for this target.

// Names a function as kernel IR knows it.
#define MATH(name) asm("__metalloid_math_" #name) __attribute__((const))

namespace metalloid::math {

constexpr float infinity = __builtin_inff();
constexpr float notANumber = __builtin_nanf("");
constexpr float smallestNormal = 0x1p-126f;
constexpr uint32_t signBit = 0x80000000;
constexpr int fractionBits = 23;
constexpr int exponentBias = 127;

// A number with twice a float's digits.
struct Wide {
  float high;
  float low;
};

constexpr Wide pi{3.1415927f, -8.742278e-08f};
constexpr Wide halfPi{pi.high / 2, pi.low / 2};
constexpr Wide ln2{0.6931472f, -1.9046542e-09f};
constexpr Wide ln10{2.3025851f, -3.1975436e-08f};
constexpr Wide log2OfE{1.442695f, 1.925963e-08f};
constexpr Wide log10OfE{0.4342945f, -1.010305e-08f};
constexpr Wide log10Of2{0.30103f, -1.4320989e-08f};
constexpr float log2Of10 = 3.321928f;

inline uint32_t bitsOf(float x) { return __builtin_bit_cast(uint32_t, x); }
inline float fromBits(uint32_t bits) { return __builtin_bit_cast(float, bits); }
inline float abs(float x) { return __builtin_fabsf(x); }
inline float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
inline float sqrt(float x) { return __builtin_sqrtf(x); }
inline float rint(float x) { return __builtin_rintf(x); }
inline float copysign(float x, float sign) { return __builtin_copysignf(x, sign); }
inline bool isNegative(float x) { return (bitsOf(x) & signBit) != 0; }
inline bool isNan(float x) { return __builtin_isnan(x); }
// Negates x if the top bit of `flags` is set.
inline float flipSign(float x, uint32_t flags) { return fromBits(bitsOf(x) ^ (flags & signBit)); }

// These keep a NaN in x.
inline float atMost(float x, float limit) { return limit < x ? limit : x; }
inline float atLeast(float x, float limit) { return limit > x ? limit : x; }
inline float within(float x, float limit) { return atLeast(atMost(x, limit), -limit); }

// a * b + c
inline float fma(float a, Wide b, float c) { return fma(a, b.low, fma(a, b.high, c)); }
inline float times(float a, Wide b) { return fma(a, b.high, a * b.low); }

// The coefficients rise from the constant term. All are minimax fits over the range that their caller gives.
inline float polynomial(float, float constant) { return constant; }
template <class... Higher> float polynomial(float x, float constant, Higher... higher) {
  return fma(polynomial(x, higher...), x, constant);
}

// x + x^3 * (c0 + c1 * x^2 + ...)
template <class... Coefficients> float oddSeries(float x, Coefficients... coefficients) {
  return fma(x * x * polynomial(x * x, coefficients...), x, x);
}

struct Whole {
  float value;
  int integer;
};

// The whole number nearest to a * b, below 2^22. Unlike a conversion, this is defined for any input.
inline Whole nearestWhole(float a, float b = 1) {
  constexpr float pushesFractionOut = 0x1.8p23f;
  const float sum = fma(a, b, pushesFractionOut);
  return {sum - pushesFractionOut, int(bitsOf(sum) - bitsOf(pushesFractionOut))};
}

inline float powerOfTwo(int exponent) { return fromBits((uint32_t(exponent) + exponentBias) << fractionBits); }

// x * 2^exponent, rounded once, for x near 1 and an exponent within 250 of zero.
inline float scale(float x, int exponent) {
  const int half = exponent >> 1;
  return x * powerOfTwo(half) * powerOfTwo(exponent - half);
}

struct Split {
  float fraction;
  int exponent;
};

// A positive finite x as fraction * 2^exponent, with the fraction in [lowest, 2 * lowest).
inline Split split(float x, float lowest) {
  const bool denormal = x < smallestNormal;
  const uint32_t bits = bitsOf(denormal ? x * 0x1p23f : x);
  const int exponent = int(bits - bitsOf(lowest)) >> fractionBits;
  return {fromBits(bits - (uint32_t(exponent) << fractionBits)), denormal ? exponent - 23 : exponent};
}

// To a comparison a flushed subnormal is zero. With infinity as the bound, LLVM would test the bits instead.
inline bool isPositiveAndFinite(float x) { return x > 0 && x <= __FLT_MAX__; }

} // namespace metalloid::math
