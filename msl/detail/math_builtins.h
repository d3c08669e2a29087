// The compiler built-ins on which Apple's library stands, and which MLX calls for bfloat.
#pragma once

#include <metal_math>

#define __METAL_BUILTIN(name, PARAMETERS, ...)                                                                         \
  METAL_FUNC float __metal_##name PARAMETERS {                                                                         \
    return fast ? metal::fast::name(__VA_ARGS__) : metal::precise::name(__VA_ARGS__);                                  \
  }
#define __METAL_BUILTIN1(name) __METAL_BUILTIN(name, (float x, bool fast), x)
#define __METAL_BUILTIN2(name) __METAL_BUILTIN(name, (float x, float y, bool fast), x, y)
#define __METAL_BUILTIN3(name) __METAL_BUILTIN(name, (float x, float y, float z, bool fast), x, y, z)

__METAL_BUILTIN1(acos)
__METAL_BUILTIN1(acosh)
__METAL_BUILTIN1(asin)
__METAL_BUILTIN1(asinh)
__METAL_BUILTIN1(atan)
__METAL_BUILTIN1(atanh)
__METAL_BUILTIN1(ceil)
__METAL_BUILTIN1(cos)
__METAL_BUILTIN1(cosh)
__METAL_BUILTIN1(cospi)
__METAL_BUILTIN1(exp)
__METAL_BUILTIN1(exp10)
__METAL_BUILTIN1(exp2)
__METAL_BUILTIN1(fabs)
__METAL_BUILTIN1(floor)
__METAL_BUILTIN1(fract)
__METAL_BUILTIN1(log)
__METAL_BUILTIN1(log10)
__METAL_BUILTIN1(log2)
__METAL_BUILTIN1(rint)
__METAL_BUILTIN1(round)
__METAL_BUILTIN1(rsqrt)
__METAL_BUILTIN1(sin)
__METAL_BUILTIN1(sinh)
__METAL_BUILTIN1(sinpi)
__METAL_BUILTIN1(sqrt)
__METAL_BUILTIN1(tan)
__METAL_BUILTIN1(tanh)
__METAL_BUILTIN1(tanpi)
__METAL_BUILTIN1(trunc)
__METAL_BUILTIN2(atan2)
__METAL_BUILTIN2(divide)
__METAL_BUILTIN2(fmax)
__METAL_BUILTIN2(fmin)
__METAL_BUILTIN2(fmod)
__METAL_BUILTIN2(pow)
__METAL_BUILTIN2(powr)
__METAL_BUILTIN3(fmax3)
__METAL_BUILTIN3(fmedian3)
__METAL_BUILTIN3(fmin3)
__METAL_BUILTIN(ldexp, (float x, int exponent, bool fast), x, exponent)
METAL_FUNC float __metal_fma(float x, float y, float z) { return metal::fma(x, y, z); }
METAL_FUNC float __metal_frexp(float x, thread int* exponent) { return metal::frexp(x, *exponent); }
METAL_FUNC float __metal_nextafter(float x, float y) { return metal::nextafter(x, y); }
