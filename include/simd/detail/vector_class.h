// What GCC has in place of Clang's vectors: the layout, the components and the operators, but no swizzles.
#pragma once

#include <initializer_list>

namespace simd::detail {

template <class Scalar, int count> struct Components {
  Scalar lanes[count];
};

#define SIMD_COMPONENTS(count, places, colours)                                                                        \
  template <class Scalar> struct Components<Scalar, count> {                                                           \
    union {                                                                                                            \
      Scalar lanes[count];                                                                                             \
      struct {                                                                                                         \
        Scalar SIMD_LIST places;                                                                                       \
      };                                                                                                               \
      struct {                                                                                                         \
        Scalar SIMD_LIST colours;                                                                                      \
      };                                                                                                               \
    };                                                                                                                 \
  };
#define SIMD_LIST(...) __VA_ARGS__
SIMD_COMPONENTS(2, (x, y), (r, g))
SIMD_COMPONENTS(3, (x, y, z), (r, g, b))
SIMD_COMPONENTS(4, (x, y, z, w), (r, g, b, a))
#undef SIMD_LIST
#undef SIMD_COMPONENTS

simd_char1 signedOfSize(char (*)[1]);
short signedOfSize(char (*)[2]);
int signedOfSize(char (*)[4]);
long signedOfSize(char (*)[8]);

template <class Scalar, int count, size_t alignment = SIMD_ALIGNMENT(Scalar, count)> struct Vector;

// Packed vectors and plain ones share these, and a scalar operand stands for every lane.
template <class Scalar, int count> struct Operators : Components<Scalar, count> {
  using Plain = Vector<Scalar, count>;
  using Mask = Vector<decltype(signedOfSize(static_cast<char (*)[sizeof(Scalar)]>(nullptr))), count>;

  constexpr Scalar& operator[](size_t i) { return this->lanes[i]; }
  constexpr const Scalar& operator[](size_t i) const { return this->lanes[i]; }

#define SIMD_OPERATOR(Result, op, parameters, lane)                                                                    \
  friend constexpr Result operator op parameters {                                                                     \
    Result result{};                                                                                                   \
    for (int i = 0; i < count; ++i) result[i] = lane;                                                                  \
    return result;                                                                                                     \
  }
#define SIMD_ARITHMETIC(op)                                                                                            \
  SIMD_OPERATOR(Plain, op, (Plain x, Plain y), x[i] op y[i])                                                           \
  template <size_t alignment> friend constexpr auto& operator op## = (Vector<Scalar, count, alignment> & x, Plain y) { \
    return x = x op y;                                                                                                 \
  }
#define SIMD_TEST(op) SIMD_OPERATOR(Mask, op, (Plain x, Plain y), -(x[i] op y[i]))

  // clang-format off
  SIMD_ARITHMETIC(+) SIMD_ARITHMETIC(-) SIMD_ARITHMETIC(*) SIMD_ARITHMETIC(/) SIMD_ARITHMETIC(%)
  SIMD_ARITHMETIC(&) SIMD_ARITHMETIC(|) SIMD_ARITHMETIC(^) SIMD_ARITHMETIC(<<) SIMD_ARITHMETIC(>>)
  SIMD_TEST(==) SIMD_TEST(!=) SIMD_TEST(<) SIMD_TEST(<=) SIMD_TEST(>) SIMD_TEST(>=) SIMD_TEST(&&) SIMD_TEST(||)
  // Without these two, a matrix's product with a scalar would fit as well.
  SIMD_OPERATOR(Plain, *, (Scalar x, Plain y), x * y[i])
  SIMD_OPERATOR(Plain, *, (Plain x, Scalar y), x[i] * y)
  SIMD_OPERATOR(Plain, +, (Plain x), x[i])
  SIMD_OPERATOR(Plain, -, (Plain x), -x[i])
  SIMD_OPERATOR(Plain, ~, (Plain x), ~x[i])
  SIMD_OPERATOR(Mask, !, (Plain x), -!x[i])
  // clang-format on
#undef SIMD_TEST
#undef SIMD_ARITHMETIC
#undef SIMD_OPERATOR
};

template <class Scalar, int count, size_t alignment> struct alignas(alignment) Vector : Operators<Scalar, count> {
  Vector() = default;

  constexpr Vector(Scalar all) : Operators<Scalar, count>{} {
    for (Scalar& lane : this->lanes) lane = all;
  }

  // The remaining lanes are zero.
  constexpr Vector(std::initializer_list<Scalar> first) : Operators<Scalar, count>{} {
    for (size_t i = 0; i < count && i < first.size(); ++i) this->lanes[i] = first.begin()[i];
  }

  template <size_t other> constexpr Vector(const Vector<Scalar, count, other>& same) : Operators<Scalar, count>(same) {}
};

} // namespace simd::detail
