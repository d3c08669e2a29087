#define SIMD_CLASS SIMD_QUAT_NAME

struct SIMD_CLASS : SIMD_QUAT {
  SIMD_CLASS() : SIMD_QUAT{} {}
  SIMD_CLASS(SIMD_QUAT plain) : SIMD_QUAT(plain) {}
  SIMD_CLASS(SIMD_OF(4) parts) : SIMD_QUAT{parts} {}
  SIMD_CLASS(const SIMD_SCALAR* parts) : SIMD_QUAT(simd_quaternion(parts)) {}
  SIMD_CLASS(SIMD_SCALAR ix, SIMD_SCALAR iy, SIMD_SCALAR iz, SIMD_SCALAR real)
      : SIMD_QUAT(simd_quaternion(ix, iy, iz, real)) {}
  SIMD_CLASS(SIMD_SCALAR angle, SIMD_OF(3) axis) : SIMD_QUAT(simd_quaternion(angle, axis)) {}
  SIMD_CLASS(SIMD_OF(3) from, SIMD_OF(3) to) : SIMD_QUAT(simd_quaternion(from, to)) {}
  explicit SIMD_CLASS(SIMD_MATRIX_OF(3, 3) rotation) : SIMD_QUAT(simd_quaternion(rotation)) {}
  explicit SIMD_CLASS(SIMD_MATRIX_OF(4, 4) rotation) : SIMD_QUAT(simd_quaternion(rotation)) {}

  SIMD_SCALAR real() const { return simd_real(*this); }
  SIMD_OF(3) imag() const { return simd_imag(*this); }
  SIMD_SCALAR angle() const { return simd_angle(*this); }
  SIMD_OF(3) axis() const { return simd_axis(*this); }
  SIMD_SCALAR length() const { return simd_length(*this); }
  SIMD_OF(3) operator()(SIMD_OF(3) v) const { return simd_act(*this, v); }
};

SIMD_FUNCTION SIMD_CLASS conjugate(SIMD_QUAT q) { return simd_conjugate(q); }
SIMD_FUNCTION SIMD_CLASS inverse(SIMD_QUAT q) { return simd_inverse(q); }
SIMD_FUNCTION SIMD_CLASS normalize(SIMD_CLASS q) { return simd_normalize(q); }
SIMD_FUNCTION SIMD_CLASS slerp(SIMD_QUAT from, SIMD_QUAT to, SIMD_SCALAR t) { return simd_slerp(from, to, t); }
SIMD_FUNCTION SIMD_CLASS slerp_longest(SIMD_QUAT from, SIMD_QUAT to, SIMD_SCALAR t) {
  return simd_slerp_longest(from, to, t);
}

SIMD_FUNCTION SIMD_CLASS operator+(SIMD_QUAT p, SIMD_QUAT q) { return simd_add(p, q); }
SIMD_FUNCTION SIMD_CLASS operator-(SIMD_QUAT p, SIMD_QUAT q) { return simd_sub(p, q); }
SIMD_FUNCTION SIMD_CLASS operator-(SIMD_QUAT q) { return simd_negate(q); }
SIMD_FUNCTION SIMD_CLASS operator*(SIMD_SCALAR factor, SIMD_QUAT q) { return simd_mul(q, factor); }
SIMD_FUNCTION SIMD_CLASS operator*(SIMD_QUAT q, SIMD_SCALAR factor) { return simd_mul(q, factor); }
SIMD_FUNCTION SIMD_CLASS operator*(SIMD_QUAT p, SIMD_QUAT q) { return simd_mul(p, q); }
SIMD_FUNCTION SIMD_CLASS operator/(SIMD_QUAT p, SIMD_QUAT q) { return p * inverse(q); }
SIMD_FUNCTION SIMD_CLASS operator+=(SIMD_QUAT& p, SIMD_QUAT q) { return p = p + q; }
SIMD_FUNCTION SIMD_CLASS operator-=(SIMD_QUAT& p, SIMD_QUAT q) { return p = p - q; }
SIMD_FUNCTION SIMD_CLASS operator*=(SIMD_QUAT& p, SIMD_QUAT q) { return p = p * q; }
SIMD_FUNCTION SIMD_CLASS operator*=(SIMD_QUAT& q, SIMD_SCALAR factor) { return q = q * factor; }

#undef SIMD_CLASS
