#define SIMD_TRANSPOSED SIMD_MATRIX_OF(SIMD_LANES, SIMD_COLUMNS)

SIMD_FUNCTION SIMD_TRANSPOSED simd_transpose(SIMD_MATRIX m) {
  SIMD_TRANSPOSED result = {0};
  for (int column = 0; column < SIMD_COLUMNS; ++column)
    for (int row = 0; row < SIMD_LANES; ++row) result.columns[row][column] = m.columns[column][row];
  return result;
}

#define SIMD_FROM_VECTORS(parameters, ...)                                                                             \
  SIMD_FUNCTION SIMD_MATRIX simd_matrix parameters { return (SIMD_MATRIX){{__VA_ARGS__}}; }                            \
  SIMD_FUNCTION SIMD_TRANSPOSED simd_matrix_from_rows parameters { return simd_transpose(simd_matrix(__VA_ARGS__)); }
#if SIMD_COLUMNS == 2
SIMD_FROM_VECTORS((SIMD_VECTOR a, SIMD_VECTOR b), a, b)
#elif SIMD_COLUMNS == 3
SIMD_FROM_VECTORS((SIMD_VECTOR a, SIMD_VECTOR b, SIMD_VECTOR c), a, b, c)
#else
SIMD_FROM_VECTORS((SIMD_VECTOR a, SIMD_VECTOR b, SIMD_VECTOR c, SIMD_VECTOR d), a, b, c, d)
#endif

SIMD_FUNCTION SIMD_MATRIX simd_linear_combination(SIMD_SCALAR a, SIMD_MATRIX x, SIMD_SCALAR b, SIMD_MATRIX y) {
  SIMD_RETURN_COLUMNS(SIMD_MATRIX, SIMD_COLUMNS, a * x.columns[i] + b * y.columns[i]);
}

SIMD_FUNCTION SIMD_MATRIX simd_add(SIMD_MATRIX x, SIMD_MATRIX y) { return simd_linear_combination(1, x, 1, y); }
SIMD_FUNCTION SIMD_MATRIX simd_sub(SIMD_MATRIX x, SIMD_MATRIX y) { return simd_linear_combination(1, x, -1, y); }

SIMD_FUNCTION SIMD_MATRIX simd_mul(SIMD_SCALAR factor, SIMD_MATRIX m) {
  SIMD_RETURN_COLUMNS(SIMD_MATRIX, SIMD_COLUMNS, factor * m.columns[i]);
}

SIMD_FUNCTION SIMD_VECTOR simd_mul(SIMD_MATRIX m, SIMD_ROW v) {
  SIMD_VECTOR sum = m.columns[0] * v[0];
  for (int i = 1; i < SIMD_COLUMNS; ++i) sum += m.columns[i] * v[i];
  return sum;
}

SIMD_FUNCTION SIMD_ROW simd_mul(SIMD_VECTOR v, SIMD_MATRIX m) {
  SIMD_ROW result = {0};
  for (int i = 0; i < SIMD_COLUMNS; ++i) result[i] = simd_dot(v, m.columns[i]);
  return result;
}

// Programs have functions of their own with the older names, so those are no macros.
#define SIMD_OLDER_NAME(name, newer, Result, First, Second)                                                            \
  SIMD_FUNCTION Result name(First x, Second y) { return newer(x, y); }
SIMD_OLDER_NAME(matrix_add, simd_add, SIMD_MATRIX, SIMD_MATRIX, SIMD_MATRIX)
SIMD_OLDER_NAME(matrix_sub, simd_sub, SIMD_MATRIX, SIMD_MATRIX, SIMD_MATRIX)
SIMD_OLDER_NAME(matrix_scale, simd_mul, SIMD_MATRIX, SIMD_SCALAR, SIMD_MATRIX)
SIMD_OLDER_NAME(matrix_multiply, simd_mul, SIMD_VECTOR, SIMD_MATRIX, SIMD_ROW)
SIMD_OLDER_NAME(matrix_multiply, simd_mul, SIMD_ROW, SIMD_VECTOR, SIMD_MATRIX)

#define SIMD_PRODUCT(count, Result, Right)                                                                             \
  SIMD_FUNCTION Result simd_mul(SIMD_MATRIX x, Right y) {                                                              \
    SIMD_RETURN_COLUMNS(Result, count, simd_mul(x, y.columns[i]));                                                     \
  }                                                                                                                    \
  SIMD_OLDER_NAME(matrix_multiply, simd_mul, Result, SIMD_MATRIX, Right)
SIMD_PRODUCT(2, SIMD_MATRIX_OF(2, SIMD_LANES), SIMD_MATRIX_OF(2, SIMD_COLUMNS))
SIMD_PRODUCT(3, SIMD_MATRIX_OF(3, SIMD_LANES), SIMD_MATRIX_OF(3, SIMD_COLUMNS))
SIMD_PRODUCT(4, SIMD_MATRIX_OF(4, SIMD_LANES), SIMD_MATRIX_OF(4, SIMD_COLUMNS))

#define SIMD_RETURN_ALL_COLUMNS(mask)                                                                                  \
  for (int i = 0; i < SIMD_COLUMNS; ++i)                                                                               \
    if (!simd_all(mask)) return false;                                                                                 \
  return true

SIMD_FUNCTION bool simd_equal(SIMD_MATRIX x, SIMD_MATRIX y) { SIMD_RETURN_ALL_COLUMNS(x.columns[i] == y.columns[i]); }

SIMD_FUNCTION bool simd_almost_equal_elements(SIMD_MATRIX x, SIMD_MATRIX y, SIMD_SCALAR tolerance) {
  SIMD_RETURN_ALL_COLUMNS(simd_abs(x.columns[i] - y.columns[i]) <= tolerance);
}

SIMD_FUNCTION bool simd_almost_equal_elements_relative(SIMD_MATRIX x, SIMD_MATRIX y, SIMD_SCALAR tolerance) {
  SIMD_RETURN_ALL_COLUMNS(simd_abs(x.columns[i] - y.columns[i]) <= tolerance * simd_abs(x.columns[i]));
}

#if SIMD_COLUMNS == SIMD_LANES
SIMD_FUNCTION SIMD_SCALAR simd_trace(SIMD_MATRIX m) { SIMD_RETURN_REDUCED(m.columns[0][0], result + m.columns[i][i]); }

SIMD_FUNCTION SIMD_MATRIX simd_diagonal_matrix(SIMD_VECTOR diagonal) {
  SIMD_MATRIX result = {0};
  for (int i = 0; i < SIMD_LANES; ++i) result.columns[i][i] = diagonal[i];
  return result;
}
#endif

#undef SIMD_RETURN_ALL_COLUMNS
#undef SIMD_PRODUCT
#undef SIMD_OLDER_NAME
#undef SIMD_FROM_VECTORS
#undef SIMD_TRANSPOSED
