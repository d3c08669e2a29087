SIMD_FUNCTION SIMD_VECTOR simd_abs(SIMD_VECTOR x) { SIMD_RETURN_EACH(simd_abs(x[i])); }
SIMD_FUNCTION SIMD_VECTOR simd_min(SIMD_VECTOR x, SIMD_VECTOR y) { SIMD_RETURN_EACH(simd_min(x[i], y[i])); }
SIMD_FUNCTION SIMD_VECTOR simd_max(SIMD_VECTOR x, SIMD_VECTOR y) { SIMD_RETURN_EACH(simd_max(x[i], y[i])); }
SIMD_FUNCTION SIMD_SCALAR simd_reduce_min(SIMD_VECTOR x) { SIMD_RETURN_REDUCED(x[0], simd_min(result, x[i])); }
SIMD_FUNCTION SIMD_SCALAR simd_reduce_max(SIMD_VECTOR x) { SIMD_RETURN_REDUCED(x[0], simd_max(result, x[i])); }
SIMD_FUNCTION SIMD_VECTOR simd_sign(SIMD_VECTOR x) { SIMD_RETURN_EACH(simd_sign(x[i])); }
SIMD_FUNCTION SIMD_VECTOR simd_mix(SIMD_VECTOR x, SIMD_VECTOR y, SIMD_VECTOR t) { return x + t * (y - x); }
SIMD_FUNCTION SIMD_VECTOR simd_muladd(SIMD_VECTOR x, SIMD_VECTOR y, SIMD_VECTOR z) { return x * y + z; }
SIMD_FUNCTION SIMD_VECTOR simd_recip(SIMD_VECTOR x) { return 1 / x; }
SIMD_FUNCTION SIMD_VECTOR simd_rsqrt(SIMD_VECTOR x) { SIMD_RETURN_EACH(simd_rsqrt(x[i])); }
SIMD_FUNCTION SIMD_VECTOR simd_fract(SIMD_VECTOR x) { SIMD_RETURN_EACH(simd_fract(x[i])); }
SIMD_FUNCTION SIMD_VECTOR simd_step(SIMD_VECTOR edge, SIMD_VECTOR x) { SIMD_RETURN_EACH(simd_step(edge[i], x[i])); }

SIMD_FUNCTION SIMD_VECTOR simd_smoothstep(SIMD_VECTOR from, SIMD_VECTOR to, SIMD_VECTOR x) {
  SIMD_RETURN_EACH(simd_smoothstep(from[i], to[i], x[i]));
}

#include "any_common.h"
