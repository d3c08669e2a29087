SIMD_FUNCTION bool simd_any(SIMD_VECTOR x) {
  for (int i = 0; i < SIMD_LANES; ++i)
    if ((SIMD_SIGNED)x[i] < 0) return true;
  return false;
}

SIMD_FUNCTION bool simd_all(SIMD_VECTOR x) { return !simd_any(~x); }

SIMD_FUNCTION SIMD_VECTOR simd_bitselect(SIMD_VECTOR x, SIMD_VECTOR y, SIMD_MASK mask) {
  SIMD_RETURN_EACH((x[i] & ~mask[i]) | (y[i] & mask[i]));
}
