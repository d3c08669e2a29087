// Matrices, which are stored by columns, and their operators.
#pragma once

#include <metal_type_traits>

namespace metal {

template <class T, int Cols, int Rows> struct matrix {
  using __column = vec<T, Rows>;
  __column columns[Cols];

  matrix() = default;
  METAL_FUNC constexpr explicit matrix(T diagonal) : matrix(__indices<Cols>(), diagonal) {}
  template <class U>
  METAL_FUNC constexpr explicit matrix(const matrix<U, Cols, Rows>& other) : matrix(__indices<Cols>(), other) {}
  template <int C = Cols, enable_if_t<C == 2, int> = 0>
  METAL_FUNC constexpr matrix(__column a, __column b) : columns{a, b} {}
  template <int C = Cols, enable_if_t<C == 3, int> = 0>
  METAL_FUNC constexpr matrix(__column a, __column b, __column c) : columns{a, b, c} {}
  template <int C = Cols, enable_if_t<C == 4, int> = 0>
  METAL_FUNC constexpr matrix(__column a, __column b, __column c, __column d) : columns{a, b, c, d} {}
  template <class... U, enable_if_t<sizeof...(U) == Cols * Rows && (is_scalar_v<U> && ...), int> = 0>
  METAL_FUNC constexpr matrix(U... elements) : matrix(__indices<Cols>(), __scalars{{T(elements)...}}) {}

  __METAL_IN_EACH_SPACE(__METAL_SUBSCRIPT, __column, int, columns)

  METAL_FUNC matrix& operator+=(const matrix& other) { return *this = *this + other; }
  METAL_FUNC matrix& operator-=(const matrix& other) { return *this = *this - other; }
  METAL_FUNC matrix& operator*=(T factor) { return *this = *this * factor; }
  METAL_FUNC matrix& operator/=(T divisor) { return *this = *this / divisor; }
  METAL_FUNC matrix& operator*=(const matrix<T, Cols, Cols>& other) { return *this = *this * other; }

  friend METAL_FUNC matrix operator+(const matrix& a, const matrix& b) {
    return __each([&](int c) { return a.columns[c] + b.columns[c]; });
  }
  friend METAL_FUNC matrix operator-(const matrix& a, const matrix& b) {
    return __each([&](int c) { return a.columns[c] - b.columns[c]; });
  }
  friend METAL_FUNC matrix operator-(const matrix& a) {
    return __each([&](int c) { return -a.columns[c]; });
  }
  friend METAL_FUNC matrix operator*(const matrix& a, T factor) {
    return __each([&](int c) { return a.columns[c] * factor; });
  }
  friend METAL_FUNC matrix operator*(T factor, const matrix& a) { return a * factor; }
  friend METAL_FUNC matrix operator/(const matrix& a, T divisor) {
    return __each([&](int c) { return a.columns[c] / divisor; });
  }
  friend METAL_FUNC __column operator*(const matrix& a, vec<T, Cols> v) { return a.__times(v, __indices<Cols>()); }
  friend METAL_FUNC vec<T, Cols> operator*(__column v, const matrix& a) { return a.__after(v, __indices<Cols>()); }
  template <class V, enable_if_t<is_same_v<__bare<V>, __column> && Cols == Rows, int> = 0>
  friend METAL_FUNC V& operator*=(V& v, const matrix& a) {
    return v = v * a;
  }
  template <int K> friend METAL_FUNC matrix<T, K, Rows> operator*(const matrix& a, const matrix<T, K, Cols>& b) {
    return matrix<T, K, Rows>::__each([&](int c) { return a * b.columns[c]; });
  }

  // The matrix whose column c is make(c).
  template <class Make> METAL_FUNC static matrix __each(Make make) { return __each(make, __indices<Cols>()); }

private:
  struct __scalars {
    T all[Cols * Rows];
  };

  template <int... C>
  METAL_FUNC constexpr matrix(__sequence<int, C...>, T diagonal) : columns{__unit(C, diagonal, __indices<Rows>())...} {}
  template <int... C, class U>
  METAL_FUNC constexpr matrix(__sequence<int, C...>, const matrix<U, Cols, Rows>& other)
      : columns{__column(other.columns[C])...} {}
  template <int... C>
  METAL_FUNC constexpr matrix(__sequence<int, C...>, const __scalars& elements)
      : columns{__gather(elements.all + C * Rows, __indices<Rows>())...} {}

  template <int... R> METAL_FUNC static constexpr __column __unit(int c, T value, __sequence<int, R...>) {
    return __column((R == c ? value : T(0))...);
  }
  template <int... R> METAL_FUNC static constexpr __column __gather(const T* first, __sequence<int, R...>) {
    return __column(first[R]...);
  }
  template <class Make, int... C> METAL_FUNC static matrix __each(Make make, __sequence<int, C...>) {
    return matrix(make(C)...);
  }
  template <int... R> METAL_FUNC static T __sum(__column v, __sequence<int, R...>) { return (... + v[R]); }
  template <int... C> METAL_FUNC __column __times(vec<T, Cols> v, __sequence<int, C...>) const {
    return (... + (columns[C] * v[C]));
  }
  template <int... C> METAL_FUNC vec<T, Cols> __after(__column v, __sequence<int, C...>) const {
    return vec<T, Cols>(__sum(v * columns[C], __indices<Rows>())...);
  }
};

#define __METAL_MATRICES(T, C)                                                                                         \
  typedef matrix<T, C, 2> T##C##x2;                                                                                    \
  typedef matrix<T, C, 3> T##C##x3;                                                                                    \
  typedef matrix<T, C, 4> T##C##x4;
__METAL_MATRICES(half, 2)
__METAL_MATRICES(half, 3)
__METAL_MATRICES(half, 4)
__METAL_MATRICES(float, 2)
__METAL_MATRICES(float, 3)
__METAL_MATRICES(float, 4)
#undef __METAL_MATRICES

} // namespace metal
