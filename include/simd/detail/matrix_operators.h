#define SIMD_CLASS SIMD_SHAPE(SIMD_COLUMNS, SIMD_LANES)

SIMD_FUNCTION SIMD_CLASS operator+(SIMD_CLASS x, SIMD_CLASS y) { return simd_add(x, y); }
SIMD_FUNCTION SIMD_CLASS operator-(SIMD_CLASS x, SIMD_CLASS y) { return simd_sub(x, y); }
SIMD_FUNCTION SIMD_CLASS operator*(SIMD_SCALAR factor, SIMD_CLASS m) { return simd_mul(factor, m); }
SIMD_FUNCTION SIMD_CLASS operator*(SIMD_CLASS m, SIMD_SCALAR factor) { return simd_mul(factor, m); }
SIMD_FUNCTION SIMD_VECTOR operator*(SIMD_CLASS m, SIMD_ROW v) { return simd_mul(m, v); }
SIMD_FUNCTION SIMD_ROW operator*(SIMD_VECTOR v, SIMD_CLASS m) { return simd_mul(v, m); }
SIMD_FUNCTION SIMD_CLASS& operator+=(SIMD_CLASS& x, SIMD_CLASS y) { return x = x + y; }
SIMD_FUNCTION SIMD_CLASS& operator-=(SIMD_CLASS& x, SIMD_CLASS y) { return x = x - y; }
SIMD_FUNCTION SIMD_CLASS& operator*=(SIMD_CLASS& m, SIMD_SCALAR factor) { return m = m * factor; }
SIMD_FUNCTION bool operator==(SIMD_CLASS x, SIMD_CLASS y) { return simd_equal(x, y); }
SIMD_FUNCTION bool operator!=(SIMD_CLASS x, SIMD_CLASS y) { return !simd_equal(x, y); }
SIMD_FUNCTION SIMD_SHAPE(SIMD_LANES, SIMD_COLUMNS) transpose(SIMD_CLASS m) { return simd_transpose(m); }

#define SIMD_PRODUCT(count)                                                                                            \
  SIMD_FUNCTION SIMD_SHAPE(count, SIMD_LANES) operator*(SIMD_CLASS x, SIMD_SHAPE(count, SIMD_COLUMNS) y) {             \
    return simd_mul(x, y);                                                                                             \
  }
SIMD_PRODUCT(2)
SIMD_PRODUCT(3)
SIMD_PRODUCT(4)

SIMD_FUNCTION SIMD_CLASS& operator*=(SIMD_CLASS& x, SIMD_SHAPE(SIMD_COLUMNS, SIMD_COLUMNS) y) { return x = x * y; }

#if SIMD_COLUMNS == SIMD_LANES
SIMD_FUNCTION SIMD_VECTOR& operator*=(SIMD_VECTOR& v, SIMD_CLASS m) { return v = v * m; }
SIMD_FUNCTION SIMD_CLASS inverse(SIMD_CLASS m) { return simd_inverse(m); }
#endif

#undef SIMD_PRODUCT
#undef SIMD_CLASS
