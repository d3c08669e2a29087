SIMD_FUNCTION SIMD_VECTOR simd_select(SIMD_VECTOR x, SIMD_VECTOR y, SIMD_MASK mask) {
  SIMD_RETURN_EACH(mask[i] < 0 ? y[i] : x[i]);
}

SIMD_FUNCTION SIMD_VECTOR simd_bitselect(SIMD_VECTOR x, SIMD_VECTOR y, SIMD_MASK mask) {
  const union {
    SIMD_VECTOR real;
    SIMD_MASK bits;
  } first = {x}, second = {y}, chosen = {.bits = simd_bitselect(first.bits, second.bits, mask)};
  return chosen.real;
}
