SIMD_MATH_OF_1(SIMD_DEFINE_MATH_OF_1)
SIMD_MATH_OF_2(SIMD_DEFINE_MATH_OF_2)

SIMD_FUNCTION SIMD_VECTOR(fma)(SIMD_VECTOR x, SIMD_VECTOR y, SIMD_VECTOR z) {
  SIMD_RETURN_EACH(SIMD_LIBM(fma)(x[i], y[i], z[i]));
}

// In C these names are macros.
#ifdef __cplusplus
SIMD_FUNCTION SIMD_MASK isnan(SIMD_VECTOR x) { return x != x; }
SIMD_FUNCTION SIMD_MASK isinf(SIMD_VECTOR x) { return fabs(x) == SIMD_LIBM(inf)(); }
SIMD_FUNCTION SIMD_MASK isfinite(SIMD_VECTOR x) { return fabs(x) < SIMD_LIBM(inf)(); }
SIMD_FUNCTION SIMD_MASK isnormal(SIMD_VECTOR x) {
  return isfinite(x) & (fabs(x) >= std::numeric_limits<SIMD_SCALAR>::min());
}
#endif
