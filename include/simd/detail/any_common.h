SIMD_FUNCTION SIMD_VECTOR simd_clamp(SIMD_VECTOR x, SIMD_VECTOR low, SIMD_VECTOR high) {
  return simd_min(simd_max(x, low), high);
}

SIMD_FUNCTION SIMD_SCALAR simd_reduce_add(SIMD_VECTOR x) { SIMD_RETURN_REDUCED(x[0], result + x[i]); }
SIMD_FUNCTION bool simd_equal(SIMD_VECTOR x, SIMD_VECTOR y) { return simd_all((SIMD_MASK)(x == y)); }
