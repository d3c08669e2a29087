// Of a NaN and a number, these give the number.
SIMD_FUNCTION SIMD_SCALAR simd_min(SIMD_SCALAR x, SIMD_SCALAR y) { return SIMD_LIBM(fmin)(x, y); }
SIMD_FUNCTION SIMD_SCALAR simd_max(SIMD_SCALAR x, SIMD_SCALAR y) { return SIMD_LIBM(fmax)(x, y); }
SIMD_FUNCTION SIMD_SCALAR simd_clamp(SIMD_SCALAR x, SIMD_SCALAR low, SIMD_SCALAR high) {
  return simd_min(simd_max(x, low), high);
}

SIMD_FUNCTION SIMD_SCALAR simd_abs(SIMD_SCALAR x) { return SIMD_LIBM(fabs)(x); }
SIMD_FUNCTION SIMD_SCALAR simd_sign(SIMD_SCALAR x) { return (x > 0) - (x < 0); }
SIMD_FUNCTION SIMD_SCALAR simd_mix(SIMD_SCALAR x, SIMD_SCALAR y, SIMD_SCALAR t) { return x + t * (y - x); }
SIMD_FUNCTION SIMD_SCALAR simd_muladd(SIMD_SCALAR x, SIMD_SCALAR y, SIMD_SCALAR z) { return x * y + z; }
SIMD_FUNCTION SIMD_SCALAR simd_recip(SIMD_SCALAR x) { return 1 / x; }
SIMD_FUNCTION SIMD_SCALAR simd_rsqrt(SIMD_SCALAR x) { return 1 / SIMD_LIBM(sqrt)(x); }
SIMD_FUNCTION SIMD_SCALAR simd_step(SIMD_SCALAR edge, SIMD_SCALAR x) { return !(x < edge); }

// Below 1 even where the subtraction rounds up.
SIMD_FUNCTION SIMD_SCALAR simd_fract(SIMD_SCALAR x) {
  return simd_min(x - SIMD_LIBM(floor)(x), SIMD_LIBM(nextafter)(1, 0));
}

SIMD_FUNCTION SIMD_SCALAR simd_smoothstep(SIMD_SCALAR from, SIMD_SCALAR to, SIMD_SCALAR x) {
  const SIMD_SCALAR t = simd_clamp((x - from) / (to - from), (SIMD_SCALAR)0, (SIMD_SCALAR)1);
  return t * t * (3 - 2 * t);
}
