#define SIMD_MAKE(lanes) SIMD_JOIN(simd_make_, SIMD_NAME, lanes)

SIMD_FUNCTION SIMD_QUAT simd_quaternion(SIMD_OF(4) parts) { return (SIMD_QUAT){parts}; }
SIMD_FUNCTION SIMD_QUAT simd_quaternion(SIMD_SCALAR ix, SIMD_SCALAR iy, SIMD_SCALAR iz, SIMD_SCALAR real) {
  return simd_quaternion(SIMD_MAKE(4)(ix, iy, iz, real));
}
SIMD_FUNCTION SIMD_QUAT simd_quaternion(const SIMD_SCALAR* parts) {
  return simd_quaternion(parts[0], parts[1], parts[2], parts[3]);
}

SIMD_FUNCTION SIMD_SCALAR simd_real(SIMD_QUAT q) { return q.vector.w; }
SIMD_FUNCTION SIMD_OF(3) simd_imag(SIMD_QUAT q) { return SIMD_MAKE(3)(q.vector); }
SIMD_FUNCTION SIMD_OF(3) simd_axis(SIMD_QUAT q) { return simd_normalize(simd_imag(q)); }
SIMD_FUNCTION SIMD_SCALAR simd_angle(SIMD_QUAT q) {
  return 2 * SIMD_LIBM(atan2)(simd_length(simd_imag(q)), q.vector.w);
}

SIMD_FUNCTION SIMD_QUAT simd_add(SIMD_QUAT p, SIMD_QUAT q) { return simd_quaternion(p.vector + q.vector); }
SIMD_FUNCTION SIMD_QUAT simd_sub(SIMD_QUAT p, SIMD_QUAT q) { return simd_quaternion(p.vector - q.vector); }
SIMD_FUNCTION SIMD_QUAT simd_negate(SIMD_QUAT q) { return simd_quaternion(-q.vector); }
SIMD_FUNCTION SIMD_QUAT simd_mul(SIMD_QUAT q, SIMD_SCALAR factor) { return simd_quaternion(q.vector * factor); }
SIMD_FUNCTION SIMD_QUAT simd_mul(SIMD_SCALAR factor, SIMD_QUAT q) { return simd_mul(q, factor); }
SIMD_FUNCTION SIMD_SCALAR simd_dot(SIMD_QUAT p, SIMD_QUAT q) { return simd_dot(p.vector, q.vector); }
SIMD_FUNCTION SIMD_SCALAR simd_length(SIMD_QUAT q) { return simd_length(q.vector); }
SIMD_FUNCTION SIMD_QUAT simd_conjugate(SIMD_QUAT q) { return simd_quaternion(SIMD_MAKE(4)(-simd_imag(q), q.vector.w)); }
SIMD_FUNCTION SIMD_QUAT simd_inverse(SIMD_QUAT q) { return simd_mul(simd_conjugate(q), 1 / simd_dot(q, q)); }

// Zero becomes the identity.
SIMD_FUNCTION SIMD_QUAT simd_normalize(SIMD_QUAT q) {
  return simd_quaternion(simd_dot(q, q) == 0 ? SIMD_MAKE(4)(0, 0, 0, 1) : simd_normalize(q.vector));
}

SIMD_FUNCTION SIMD_QUAT simd_mul(SIMD_QUAT p, SIMD_QUAT q) {
  const SIMD_OF(3) u = simd_imag(p), v = simd_imag(q);
  const SIMD_SCALAR a = simd_real(p), b = simd_real(q);
  return simd_quaternion(SIMD_MAKE(4)(a * v + b * u + simd_cross(u, v), a * b - simd_dot(u, v)));
}

// From here on quaternions are rotations, and they and the directions have length 1.
SIMD_FUNCTION SIMD_OF(3) simd_act(SIMD_QUAT q, SIMD_OF(3) v) {
  const SIMD_OF(3) turned = 2 * simd_cross(simd_imag(q), v);
  return v + simd_real(q) * turned + simd_cross(simd_imag(q), turned);
}

SIMD_FUNCTION SIMD_QUAT simd_quaternion(SIMD_SCALAR angle, SIMD_OF(3) axis) {
  return simd_quaternion(SIMD_MAKE(4)(SIMD_LIBM(sin)(angle / 2) * axis, SIMD_LIBM(cos)(angle / 2)));
}

SIMD_FUNCTION SIMD_QUAT simd_quaternion(SIMD_OF(3) from, SIMD_OF(3) to) {
  const SIMD_SCALAR angle = 2 * SIMD_LIBM(atan2)(simd_length(from - to), simd_length(from + to));
  SIMD_OF(3) axis = simd_cross(from, simd_dot(from, to) < 0 ? to + from : to - from);
  // Between opposite directions, any axis at a right angle serves.
  if (simd_length_squared(axis) == 0)
    axis = simd_cross(from, simd_abs(from.x) < simd_abs(from.y) ? SIMD_MAKE(3)(1, 0, 0) : SIMD_MAKE(3)(0, 1, 0));
  return simd_quaternion(angle, simd_normalize(axis));
}

// Each row of the table is the quaternion times four times one of its parts. The largest part gives the most accurate.
SIMD_FUNCTION SIMD_QUAT simd_quaternion(SIMD_MATRIX_OF(3, 3) m) {
  const SIMD_OF(3) a = m.columns[0], b = m.columns[1], c = m.columns[2];
  const SIMD_OF(4) table[4] = {{1 + a.x - b.y - c.z, a.y + b.x, c.x + a.z, b.z - c.y},
                               {a.y + b.x, 1 - a.x + b.y - c.z, b.z + c.y, c.x - a.z},
                               {c.x + a.z, b.z + c.y, 1 - a.x - b.y + c.z, a.y - b.x},
                               {b.z - c.y, c.x - a.z, a.y - b.x, 1 + a.x + b.y + c.z}};
  int best = 3;
  if (table[3][3] < 1)
    for (int i = 0; i < 3; ++i)
      if (table[i][i] > table[best][best]) best = i;
  return simd_quaternion(simd_normalize(table[best]));
}

SIMD_FUNCTION SIMD_QUAT simd_quaternion(SIMD_MATRIX_OF(4, 4) m) {
  return simd_quaternion(
      simd_matrix(SIMD_MAKE(3)(m.columns[0]), SIMD_MAKE(3)(m.columns[1]), SIMD_MAKE(3)(m.columns[2])));
}

SIMD_FUNCTION SIMD_MATRIX_OF(3, 3) simd_matrix3x3(SIMD_QUAT q) {
  return simd_matrix(simd_act(q, SIMD_MAKE(3)(1, 0, 0)), simd_act(q, SIMD_MAKE(3)(0, 1, 0)),
                     simd_act(q, SIMD_MAKE(3)(0, 0, 1)));
}

SIMD_FUNCTION SIMD_MATRIX_OF(4, 4) simd_matrix4x4(SIMD_QUAT q) {
  const SIMD_MATRIX_OF(3, 3) m = simd_matrix3x3(q);
  return simd_matrix(SIMD_MAKE(4)(m.columns[0]), SIMD_MAKE(4)(m.columns[1]), SIMD_MAKE(4)(m.columns[2]),
                     SIMD_MAKE(4)(0, 0, 0, 1));
}

SIMD_FUNCTION SIMD_QUAT simd_along_arc(SIMD_QUAT from, SIMD_QUAT to, SIMD_SCALAR t) {
  const SIMD_OF(4) p = from.vector, q = to.vector;
  const SIMD_SCALAR arc = 2 * SIMD_LIBM(atan2)(simd_length(p - q), simd_length(p + q));
  if (arc == 0) return from;
  return simd_normalize(simd_quaternion(SIMD_LIBM(sin)((1 - t) * arc) * p + SIMD_LIBM(sin)(t * arc) * q));
}

SIMD_FUNCTION SIMD_QUAT simd_slerp(SIMD_QUAT from, SIMD_QUAT to, SIMD_SCALAR t) {
  return simd_along_arc(from, simd_dot(from, to) >= 0 ? to : simd_negate(to), t);
}

SIMD_FUNCTION SIMD_QUAT simd_slerp_longest(SIMD_QUAT from, SIMD_QUAT to, SIMD_SCALAR t) {
  return simd_along_arc(from, simd_dot(from, to) >= 0 ? simd_negate(to) : to, t);
}

#undef SIMD_MAKE
