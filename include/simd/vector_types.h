#pragma once
#pragma GCC system_header

#ifdef __METAL_VERSION__
#include "simd.h"
#else
#include "base.h"

typedef bool simd_bool;
// On a Mac it is signed, and Linux on Arm has it so only with -fsigned-char.
#ifdef __CHAR_UNSIGNED__
typedef signed char simd_char1;
#else
typedef char simd_char1;
#endif
typedef unsigned char simd_uchar1;
typedef short simd_short1;
typedef unsigned short simd_ushort1;
typedef int simd_int1;
typedef unsigned simd_uint1;
typedef long simd_long1;
typedef unsigned long simd_ulong1;
typedef float simd_float1;
typedef double simd_double1;

// On Arm, GCC before 13 has that type in C alone.
#if defined(__FLT16_MAX__) && (defined(__clang__) || defined(__x86_64__) || !defined(__cplusplus) || __GNUC__ >= 13)
typedef _Float16 simd_half1;
#define SIMD_HALF(X) X(half)
#elif defined(__clang__) || defined(__aarch64__)
typedef __fp16 simd_half1;
#define SIMD_HALF(X) X(half)
#else
#define SIMD_HALF(X)
#endif

#define SIMD_EACH_NAME(X)                                                                                              \
  X(char) X(uchar) X(short) X(ushort) X(int) X(uint) X(long) X(ulong) X(float) X(double) SIMD_HALF(X)

// A vector is aligned to its size, as in a kernel, but to no more than malloc gives, unless kernels have the type.
#define SIMD_SIZE(Scalar, lanes) (((lanes) == 3 ? 4 : (lanes)) * sizeof(Scalar))
#define SIMD_IS_FEW_INTEGERS(Scalar, lanes)                                                                            \
  ((lanes) <= 4 && __builtin_classify_type((Scalar)0) == __builtin_classify_type(0))
#define SIMD_ALIGNMENT(Scalar, lanes)                                                                                  \
  (SIMD_SIZE(Scalar, lanes) <= 16 || SIMD_IS_FEW_INTEGERS(Scalar, lanes) ? SIMD_SIZE(Scalar, lanes) : 16)

#ifdef __clang__
#define SIMD_TYPEDEF(type, Scalar, lanes, alignment)                                                                   \
  typedef __attribute__((__ext_vector_type__(lanes), __aligned__(alignment))) Scalar type;
#elif defined(__cplusplus)
#include "detail/vector_class.h"
#define SIMD_TYPEDEF(type, Scalar, lanes, alignment) typedef simd::detail::Vector<Scalar, lanes, alignment> type;
#else
#define SIMD_MEMBERS_2 x, y
#define SIMD_MEMBERS_3 x, y, z
#define SIMD_MEMBERS_4 x, y, z, w
#define SIMD_MEMBERS_8 lanes[8]
#define SIMD_MEMBERS_16 lanes[16]
#define SIMD_TYPEDEF(type, Scalar, lanes, alignment)                                                                   \
  typedef struct __attribute__((__aligned__(alignment))) {                                                             \
    Scalar SIMD_MEMBERS_##lanes;                                                                                       \
  } type;
#endif

#define SIMD_DEFINE_VECTOR(name, lanes)                                                                                \
  SIMD_TYPEDEF(simd_##name##lanes, simd_##name##1, lanes, SIMD_ALIGNMENT(simd_##name##1, lanes))                       \
  typedef simd_##name##lanes vector_##name##lanes;
#define SIMD_DEFINE_VECTORS(name)                                                                                      \
  SIMD_DEFINE_VECTOR(name, 2)                                                                                          \
  SIMD_DEFINE_VECTOR(name, 3) SIMD_DEFINE_VECTOR(name, 4) SIMD_DEFINE_VECTOR(name, 8) SIMD_DEFINE_VECTOR(name, 16)
SIMD_EACH_NAME(SIMD_DEFINE_VECTORS)

#ifdef __cplusplus
namespace simd {

#define SIMD_SPELL_VECTORS(name)                                                                                       \
  using name##1 = simd_##name##1;                                                                                      \
  using name##2 = simd_##name##2;                                                                                      \
  using name##3 = simd_##name##3;                                                                                      \
  using name##4 = simd_##name##4;                                                                                      \
  using name##8 = simd_##name##8;                                                                                      \
  using name##16 = simd_##name##16;
SIMD_EACH_NAME(SIMD_SPELL_VECTORS)

#ifdef __clang__
template <class Scalar, int lanes> using Vector_t = Scalar __attribute__((__ext_vector_type__(lanes)));
#else
template <class Scalar, int lanes> using Vector_t = detail::Vector<Scalar, lanes>;
#endif

} // namespace simd
#endif
#endif
