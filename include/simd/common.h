#pragma once
#pragma GCC system_header

#include "logic.h"

#ifdef SIMD_FUNCTION
#define SIMD_FOR_WIDTH "integer_common.h"
#include "detail/each_integer.h"
#define SIMD_FOR_TYPE "scalar_common.h"
#define SIMD_FOR_WIDTH "real_common.h"
#include "detail/each_real.h"

#define simd_lerp simd_mix
// The fast forms are the precise ones.
#define simd_precise_recip simd_recip
#define simd_fast_recip simd_recip
#define simd_precise_rsqrt simd_rsqrt
#define simd_fast_rsqrt simd_rsqrt

#define vector_abs simd_abs
#define vector_min simd_min
#define vector_max simd_max
#define vector_clamp simd_clamp
#define vector_sign simd_sign
#define vector_mix simd_mix
#define vector_recip simd_recip
#define vector_rsqrt simd_rsqrt
#define vector_fract simd_fract
#define vector_step simd_step
#define vector_smoothstep simd_smoothstep
#define vector_reduce_add simd_reduce_add
#define vector_reduce_min simd_reduce_min
#define vector_reduce_max simd_reduce_max
#endif

#ifdef __cplusplus
namespace simd {

SIMD_SPELL(abs)
SIMD_SPELL(min)
SIMD_SPELL(max)
SIMD_SPELL(clamp)
SIMD_SPELL(sign)
SIMD_SPELL(mix)
SIMD_SPELL(lerp)
SIMD_SPELL(muladd)
SIMD_SPELL(recip)
SIMD_SPELL(rsqrt)
SIMD_SPELL(fract)
SIMD_SPELL(step)
SIMD_SPELL(smoothstep)
SIMD_SPELL(reduce_add)
SIMD_SPELL(reduce_min)
SIMD_SPELL(reduce_max)
SIMD_SPELL(equal)

// These fit vectors better than their namesakes in std do, which a program may be using too.
#define SIMD_ANY Vector_t<Scalar, lanes>
template <class Scalar, int lanes> SIMD_ANY min(SIMD_ANY x, SIMD_ANY y) { return simd_min(x, y); }
template <class Scalar, int lanes> SIMD_ANY max(SIMD_ANY x, SIMD_ANY y) { return simd_max(x, y); }
template <class Scalar, int lanes> SIMD_ANY clamp(SIMD_ANY x, SIMD_ANY low, SIMD_ANY high) {
  return simd_clamp(x, low, high);
}
#undef SIMD_ANY

namespace precise {
using simd::recip;
using simd::rsqrt;
} // namespace precise
namespace fast = precise;

} // namespace simd
#endif
