#define SIMD_SQUARE(size) SIMD_MATRIX_OF(size, size)
#define SIMD_IDENTITY(size) static const SIMD_SQUARE(size) SIMD_JOIN(matrix_identity_, SIMD_SHAPE(size, size), )

SIMD_IDENTITY(2) = {{{1, 0}, {0, 1}}};
SIMD_IDENTITY(3) = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
SIMD_IDENTITY(4) = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

// The adjugate is the inverse times the determinant.
SIMD_FUNCTION SIMD_SQUARE(2) simd_adjugate(SIMD_SQUARE(2) m) {
  return (SIMD_SQUARE(2)){{{m.columns[1].y, -m.columns[0].y}, {-m.columns[1].x, m.columns[0].x}}};
}

SIMD_FUNCTION SIMD_SQUARE(3) simd_adjugate(SIMD_SQUARE(3) m) {
  const SIMD_OF(3) a = m.columns[0], b = m.columns[1], c = m.columns[2];
  return simd_matrix_from_rows(simd_cross(b, c), simd_cross(c, a), simd_cross(a, b));
}

SIMD_FUNCTION SIMD_SQUARE(4) simd_adjugate(SIMD_SQUARE(4) m) {
  SIMD_SQUARE(4) result = {0};
  for (int column = 0; column < 4; ++column)
    for (int row = 0; row < 4; ++row) {
      SIMD_OF(3) rest[3] = {0};
      for (int i = 0; i < 3; ++i)
        for (int j = 0; j < 3; ++j) rest[i][j] = m.columns[i + (i >= column)][j + (j >= row)];
      result.columns[row][column] = ((column + row) % 2 ? -1 : 1) * simd_dot(rest[0], simd_cross(rest[1], rest[2]));
    }
  return result;
}

#define SIMD_INVERSE(size)                                                                                             \
  SIMD_FUNCTION SIMD_SCALAR simd_determinant(SIMD_SQUARE(size) m) {                                                    \
    return simd_mul(simd_adjugate(m), m.columns[0]).x;                                                                 \
  }                                                                                                                    \
  SIMD_FUNCTION SIMD_SQUARE(size) simd_inverse(SIMD_SQUARE(size) m) {                                                  \
    return simd_mul(1 / simd_determinant(m), simd_adjugate(m));                                                        \
  }
SIMD_INVERSE(2)
SIMD_INVERSE(3)
SIMD_INVERSE(4)

#undef SIMD_INVERSE
#undef SIMD_IDENTITY
#undef SIMD_SQUARE
