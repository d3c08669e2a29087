// Vectors with the alignment of their elements. The compiler gives them swizzles, and turns them into plain vectors
// where they are operands, or arguments of the standard library.
#pragma once

#include <metal_type_traits>

namespace metal {

template <class T, int N> struct packed_vec {
  T __elements[N];

  packed_vec() = default;
  METAL_FUNC constexpr packed_vec(vec<T, N> value) : packed_vec(value, __indices<N>()) {}
  template <class U, enable_if_t<is_scalar_v<U>, int> = 0>
  METAL_FUNC constexpr packed_vec(U value) : packed_vec(vec<T, N>(value)) {}
  template <class U> METAL_FUNC constexpr explicit packed_vec(vec<U, N> value) : packed_vec(vec<T, N>(value)) {}
  template <class U> METAL_FUNC constexpr explicit packed_vec(packed_vec<U, N> value) : packed_vec(vec<T, N>(value)) {}
  template <class A, class B, class... Rest>
  METAL_FUNC constexpr packed_vec(A a, B b, Rest... rest) : packed_vec(vec<T, N>(a, b, rest...)) {}

  METAL_FUNC constexpr operator vec<T, N>() const { return __unpack(__indices<N>()); }

  __METAL_IN_EACH_SPACE(__METAL_SUBSCRIPT, T, int, __elements)

#define __METAL_UPDATE(OP)                                                                                             \
  template <class U> METAL_FUNC packed_vec& operator OP##=(U other) { return *this = vec<T, N>(*this) OP other; }
  __METAL_UPDATE(+)
  __METAL_UPDATE(-)
  __METAL_UPDATE(*)
  __METAL_UPDATE(/)
  __METAL_UPDATE(%)
  __METAL_UPDATE(&)
  __METAL_UPDATE(|)
  __METAL_UPDATE(^)
  __METAL_UPDATE(<<)
  __METAL_UPDATE(>>)
#undef __METAL_UPDATE

  METAL_FUNC packed_vec& operator++() { return *this += 1; }
  METAL_FUNC packed_vec& operator--() { return *this -= 1; }
  METAL_FUNC vec<T, N> operator++(int) { return __replace(*this + 1); }
  METAL_FUNC vec<T, N> operator--(int) { return __replace(*this - 1); }

private:
  template <int... I>
  METAL_FUNC constexpr packed_vec(vec<T, N> value, __sequence<int, I...>) : __elements{value[I]...} {}
  template <int... I> METAL_FUNC constexpr vec<T, N> __unpack(__sequence<int, I...>) const {
    return vec<T, N>(__elements[I]...);
  }
  METAL_FUNC vec<T, N> __replace(vec<T, N> value) {
    vec<T, N> old = *this;
    *this = value;
    return old;
  }
};

} // namespace metal
