#pragma once
#pragma GCC system_header

#include "geometry.h"
#include "matrix_types.h"

#ifdef SIMD_FUNCTION
// A file for matrices also sees SIMD_COLUMNS, and SIMD_LANES is the number of rows.
#define SIMD_SHAPE(columns, rows) SIMD_JOIN(SIMD_NAME, SIMD_JOIN(columns, x, rows), )
#define SIMD_MATRIX_OF(columns, rows) SIMD_JOIN(simd_, SIMD_SHAPE(columns, rows), )
#define SIMD_MATRIX SIMD_MATRIX_OF(SIMD_COLUMNS, SIMD_LANES)
#define SIMD_ROW SIMD_OF(SIMD_COLUMNS)

#define SIMD_RETURN_COLUMNS(Result, count, column)                                                                     \
  Result result;                                                                                                       \
  for (int i = 0; i < count; ++i) result.columns[i] = column;                                                          \
  return result

#define SIMD_FOR_SHAPE "real_matrix.h"
#define SIMD_FOR_WIDTH "each_shape.h"
#include "detail/each_real.h"
#undef SIMD_FOR_SHAPE

#define SIMD_FOR_TYPE "square_matrix.h"
#include "detail/each_real.h"

#define matrix_from_columns simd_matrix
#define matrix_from_rows simd_matrix_from_rows
#define matrix_from_diagonal simd_diagonal_matrix
#define matrix_linear_combination simd_linear_combination
#define matrix_transpose simd_transpose
#define matrix_determinant simd_determinant
#define matrix_invert simd_inverse
#define matrix_equal simd_equal
#define matrix_almost_equal_elements simd_almost_equal_elements
#define matrix_almost_equal_elements_relative simd_almost_equal_elements_relative
#endif

#ifdef __cplusplus
namespace simd {

#define SIMD_FOR_SHAPE "matrix_operators.h"
#define SIMD_FOR_WIDTH "each_shape.h"
#include "detail/each_real.h"
#undef SIMD_FOR_SHAPE

SIMD_SPELL(trace)
SIMD_SPELL(determinant)
SIMD_SPELL(almost_equal_elements)
SIMD_SPELL(almost_equal_elements_relative)

} // namespace simd
#endif
