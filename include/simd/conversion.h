// simd_float(v) and its kin convert each lane. The forms with _sat clamp to the type's range, and give 0 for a NaN.
// Those with _rte round to the nearest integer.
#pragma once
#pragma GCC system_header

#include "vector_types.h"

#ifdef SIMD_FUNCTION
static inline long double simd_saturated(long double x, int bytes, bool isSigned) {
  const long double high = UINT64_MAX >> (64 - 8 * bytes + isSigned), low = isSigned ? -high - 1 : 0;
  return x != x ? 0 : x < low ? low : x > high ? high : x;
}

#define SIMD_AS_IS(To, lane) (To)(lane)
#define SIMD_SATURATED(To, lane) (To) simd_saturated(lane, sizeof(To), (To) - 1 < 0)
#define SIMD_ROUNDED(To, lane) (To) __builtin_rint(lane)

#ifdef __cplusplus
namespace simd {

#define SIMD_CONVERTER(name, how)                                                                                      \
  template <class To, class From, int lanes> Vector_t<To, lanes> name(Vector_t<From, lanes> x) {                       \
    Vector_t<To, lanes> result{};                                                                                      \
    for (int i = 0; i < lanes; ++i) result[i] = how(To, x[i]);                                                         \
    return result;                                                                                                     \
  }
SIMD_CONVERTER(convert, SIMD_AS_IS)
SIMD_CONVERTER(convert_sat, SIMD_SATURATED)
SIMD_CONVERTER(convert_rte, SIMD_ROUNDED)

} // namespace simd

#define SIMD_CONVERT(name, how, To, ...) simd::name<To>(__VA_ARGS__)
#else
// Only the size of what these point to is used, which is the number of lanes.
#define SIMD_COUNT_LANES(name, lanes)                                                                                  \
  __attribute__((__overloadable__)) char (*simd_lanes_of(simd_##name##lanes))[lanes];
#define SIMD_COUNT_ALL_LANES(name)                                                                                     \
  SIMD_COUNT_LANES(name, 2)                                                                                            \
  SIMD_COUNT_LANES(name, 3) SIMD_COUNT_LANES(name, 4) SIMD_COUNT_LANES(name, 8) SIMD_COUNT_LANES(name, 16)
SIMD_EACH_NAME(SIMD_COUNT_ALL_LANES)

#define SIMD_CONVERT(name, how, To, ...)                                                                               \
  __extension__({                                                                                                      \
    const __auto_type simd_from = (__VA_ARGS__);                                                                       \
    typedef To simd_converted __attribute__((__ext_vector_type__(sizeof *simd_lanes_of(simd_from))));                  \
    simd_converted simd_to = {0};                                                                                      \
    for (size_t simd_lane = 0; simd_lane < sizeof *simd_lanes_of(simd_from); ++simd_lane)                              \
      simd_to[simd_lane] = how(To, simd_from[simd_lane]);                                                              \
    simd_to;                                                                                                           \
  })
#endif

#define simd_char(...) SIMD_CONVERT(convert, SIMD_AS_IS, simd_char1, __VA_ARGS__)
#define simd_uchar(...) SIMD_CONVERT(convert, SIMD_AS_IS, simd_uchar1, __VA_ARGS__)
#define simd_short(...) SIMD_CONVERT(convert, SIMD_AS_IS, simd_short1, __VA_ARGS__)
#define simd_ushort(...) SIMD_CONVERT(convert, SIMD_AS_IS, simd_ushort1, __VA_ARGS__)
#define simd_int(...) SIMD_CONVERT(convert, SIMD_AS_IS, simd_int1, __VA_ARGS__)
#define simd_uint(...) SIMD_CONVERT(convert, SIMD_AS_IS, simd_uint1, __VA_ARGS__)
#define simd_long(...) SIMD_CONVERT(convert, SIMD_AS_IS, simd_long1, __VA_ARGS__)
#define simd_ulong(...) SIMD_CONVERT(convert, SIMD_AS_IS, simd_ulong1, __VA_ARGS__)
#define simd_half(...) SIMD_CONVERT(convert, SIMD_AS_IS, simd_half1, __VA_ARGS__)
#define simd_float(...) SIMD_CONVERT(convert, SIMD_AS_IS, simd_float1, __VA_ARGS__)
#define simd_double(...) SIMD_CONVERT(convert, SIMD_AS_IS, simd_double1, __VA_ARGS__)

#define simd_char_sat(...) SIMD_CONVERT(convert_sat, SIMD_SATURATED, simd_char1, __VA_ARGS__)
#define simd_uchar_sat(...) SIMD_CONVERT(convert_sat, SIMD_SATURATED, simd_uchar1, __VA_ARGS__)
#define simd_short_sat(...) SIMD_CONVERT(convert_sat, SIMD_SATURATED, simd_short1, __VA_ARGS__)
#define simd_ushort_sat(...) SIMD_CONVERT(convert_sat, SIMD_SATURATED, simd_ushort1, __VA_ARGS__)
#define simd_int_sat(...) SIMD_CONVERT(convert_sat, SIMD_SATURATED, simd_int1, __VA_ARGS__)
#define simd_uint_sat(...) SIMD_CONVERT(convert_sat, SIMD_SATURATED, simd_uint1, __VA_ARGS__)
#define simd_long_sat(...) SIMD_CONVERT(convert_sat, SIMD_SATURATED, simd_long1, __VA_ARGS__)
#define simd_ulong_sat(...) SIMD_CONVERT(convert_sat, SIMD_SATURATED, simd_ulong1, __VA_ARGS__)

#define simd_int_rte(...) SIMD_CONVERT(convert_rte, SIMD_ROUNDED, simd_int1, __VA_ARGS__)
#define simd_long_rte(...) SIMD_CONVERT(convert_rte, SIMD_ROUNDED, simd_long1, __VA_ARGS__)

#define vector_int(...) simd_int(__VA_ARGS__)
#define vector_uint(...) simd_uint(__VA_ARGS__)
#define vector_float(...) simd_float(__VA_ARGS__)
#define vector_double(...) simd_double(__VA_ARGS__)
#endif
