// simd::float4x4 and its kin: the C structure, with constructors and operators. These need <simd/matrix.h>.
#pragma once

namespace simd {
namespace detail {

template <class Plain, class Scalar, int count, int rows> struct Matrix : Plain {
  using Column = Vector_t<Scalar, rows>;

  constexpr Matrix() : Plain{} {}
  constexpr Matrix(const Plain& plain) : Plain(plain) {}
  Matrix(const Scalar& diagonal) : Plain{} {
    for (int i = 0; i < count && i < rows; ++i) this->columns[i][i] = diagonal;
  }
  Matrix(Vector_t<Scalar, (count < rows ? count : rows)> diagonal) : Plain{} {
    for (int i = 0; i < count && i < rows; ++i) this->columns[i][i] = diagonal[i];
  }
  constexpr Matrix(Column c0, Column c1) : Plain{{c0, c1}} {}
  constexpr Matrix(Column c0, Column c1, Column c2) : Plain{{c0, c1, c2}} {}
  constexpr Matrix(Column c0, Column c1, Column c2, Column c3) : Plain{{c0, c1, c2, c3}} {}
  template <class Quaternion, class = decltype(Quaternion::vector)> Matrix(Quaternion rotation) : Plain{} {
    static_assert(count == rows && rows > 2, "only a 3x3 or 4x4 matrix holds a rotation");
    const auto whole = simd_matrix4x4(rotation);
    for (int i = 0; i < count * rows; ++i) this->columns[i / rows][i % rows] = whole.columns[i / rows][i % rows];
  }
};

} // namespace detail

#define SIMD_SPELL_MATRIX(name, count, rows)                                                                           \
  struct name##count##x##rows : detail::Matrix<simd_##name##count##x##rows, name##1, count, rows> {                    \
    using Matrix::Matrix;                                                                                              \
  };
#define SIMD_SPELL_MATRICES(name) SIMD_EACH_SHAPE(SIMD_SPELL_MATRIX, name)
SIMD_SPELL_MATRICES(float)
SIMD_SPELL_MATRICES(double)
SIMD_HALF(SIMD_SPELL_MATRICES)

} // namespace simd
