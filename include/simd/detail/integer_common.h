SIMD_FUNCTION SIMD_VECTOR simd_abs(SIMD_VECTOR x) { SIMD_RETURN_EACH(x[i] < 0 ? 0UL - x[i] : x[i]); }
SIMD_FUNCTION SIMD_VECTOR simd_min(SIMD_VECTOR x, SIMD_VECTOR y) { return simd_bitselect(x, y, (SIMD_MASK)(y < x)); }
SIMD_FUNCTION SIMD_VECTOR simd_max(SIMD_VECTOR x, SIMD_VECTOR y) { return simd_bitselect(x, y, (SIMD_MASK)(x < y)); }
SIMD_FUNCTION SIMD_SCALAR simd_reduce_min(SIMD_VECTOR x) { SIMD_RETURN_REDUCED(x[0], x[i] < result ? x[i] : result); }
SIMD_FUNCTION SIMD_SCALAR simd_reduce_max(SIMD_VECTOR x) { SIMD_RETURN_REDUCED(x[0], x[i] > result ? x[i] : result); }

#include "any_common.h"
