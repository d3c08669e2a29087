// simd_make_float4 and its kin, from scalars and shorter vectors. Lanes that are not given are zero.
#pragma once
#pragma GCC system_header

#include "vector_types.h"

#ifdef SIMD_FUNCTION
#define SIMD_FOR_TYPE "make.h"
#include "detail/each_integer.h"
#define SIMD_FOR_TYPE "make.h"
#include "detail/each_real.h"
#ifdef __FLT16_MAX__
#define SIMD_NAME half
#include "detail/make.h"
#undef SIMD_NAME
#endif
#endif

#ifdef __cplusplus
namespace simd {

#define SIMD_SPELL_MAKER(type)                                                                                         \
  template <class... Parts> type make_##type(Parts... parts) { return simd_make_##type(parts...); }
#define SIMD_SPELL_MAKERS(name)                                                                                        \
  SIMD_SPELL_MAKER(name##2)                                                                                            \
  SIMD_SPELL_MAKER(name##3) SIMD_SPELL_MAKER(name##4) SIMD_SPELL_MAKER(name##8) SIMD_SPELL_MAKER(name##16)
SIMD_EACH_NAME(SIMD_SPELL_MAKERS)

} // namespace simd
#endif
