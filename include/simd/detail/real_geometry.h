SIMD_FUNCTION SIMD_SCALAR simd_dot(SIMD_VECTOR x, SIMD_VECTOR y) { return simd_reduce_add(x * y); }
SIMD_FUNCTION SIMD_SCALAR simd_length_squared(SIMD_VECTOR x) { return simd_dot(x, x); }
SIMD_FUNCTION SIMD_SCALAR simd_length(SIMD_VECTOR x) { return SIMD_LIBM(sqrt)(simd_dot(x, x)); }
SIMD_FUNCTION SIMD_SCALAR simd_norm_one(SIMD_VECTOR x) { return simd_reduce_add(simd_abs(x)); }
SIMD_FUNCTION SIMD_SCALAR simd_norm_inf(SIMD_VECTOR x) { return simd_reduce_max(simd_abs(x)); }
SIMD_FUNCTION SIMD_SCALAR simd_distance_squared(SIMD_VECTOR x, SIMD_VECTOR y) { return simd_length_squared(x - y); }
SIMD_FUNCTION SIMD_SCALAR simd_distance(SIMD_VECTOR x, SIMD_VECTOR y) { return simd_length(x - y); }
SIMD_FUNCTION SIMD_VECTOR simd_normalize(SIMD_VECTOR x) { return x / simd_length(x); }

SIMD_FUNCTION SIMD_VECTOR simd_project(SIMD_VECTOR x, SIMD_VECTOR onto) {
  return simd_dot(x, onto) / simd_dot(onto, onto) * onto;
}

SIMD_FUNCTION SIMD_VECTOR simd_reflect(SIMD_VECTOR x, SIMD_VECTOR normal) {
  return x - 2 * simd_dot(x, normal) * normal;
}

// Zero if the ray is reflected whole.
SIMD_FUNCTION SIMD_VECTOR simd_refract(SIMD_VECTOR x, SIMD_VECTOR normal, SIMD_SCALAR eta) {
  const SIMD_SCALAR cosine = simd_dot(x, normal), square = 1 - eta * eta * (1 - cosine * cosine);
  if (square < 0) return (SIMD_VECTOR){0};
  return eta * x - (eta * cosine + SIMD_LIBM(sqrt)(square)) * normal;
}

#if SIMD_LANES == 2
SIMD_FUNCTION SIMD_OF(3) simd_cross(SIMD_VECTOR a, SIMD_VECTOR b) { return (SIMD_OF(3)){0, 0, a.x * b.y - a.y * b.x}; }
#elif SIMD_LANES == 3
SIMD_FUNCTION SIMD_VECTOR simd_cross(SIMD_VECTOR a, SIMD_VECTOR b) {
  return (SIMD_VECTOR){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
#endif
