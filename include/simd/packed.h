// Vectors that are aligned only as their scalars are. As on a Mac, none has three lanes.
#pragma once
#pragma GCC system_header

#include "vector_types.h"

#ifndef __METAL_VERSION__
#define SIMD_DEFINE_PACKED(name, lanes)                                                                                \
  SIMD_TYPEDEF(simd_packed_##name##lanes, simd_##name##1, lanes, sizeof(simd_##name##1))                               \
  typedef simd_packed_##name##lanes packed_##name##lanes;                                                              \
  SIMD_SPELL_PACKED(name##lanes)
#ifdef __cplusplus
#define SIMD_SPELL_PACKED(type)                                                                                        \
  namespace simd {                                                                                                     \
  namespace packed {                                                                                                   \
  using type = simd_packed_##type;                                                                                     \
  }                                                                                                                    \
  }
#else
#define SIMD_SPELL_PACKED(type)
#endif
#define SIMD_DEFINE_PACKED_VECTORS(name)                                                                               \
  SIMD_DEFINE_PACKED(name, 2) SIMD_DEFINE_PACKED(name, 4) SIMD_DEFINE_PACKED(name, 8) SIMD_DEFINE_PACKED(name, 16)
SIMD_EACH_NAME(SIMD_DEFINE_PACKED_VECTORS)
#endif
