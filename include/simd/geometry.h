#pragma once
#pragma GCC system_header

#include "common.h"

#ifdef SIMD_FUNCTION
#define SIMD_FOR_WIDTH "real_geometry.h"
#include "detail/each_real.h"

// The fast forms are the precise ones.
#define simd_precise_project simd_project
#define simd_fast_project simd_project
#define simd_precise_length simd_length
#define simd_fast_length simd_length
#define simd_precise_distance simd_distance
#define simd_fast_distance simd_distance
#define simd_precise_normalize simd_normalize
#define simd_fast_normalize simd_normalize

#define vector_fast_length simd_length
#define vector_fast_distance simd_distance
#define vector_fast_normalize simd_normalize
#define vector_dot simd_dot
#define vector_project simd_project
#define vector_length simd_length
#define vector_length_squared simd_length_squared
#define vector_norm_one simd_norm_one
#define vector_norm_inf simd_norm_inf
#define vector_distance simd_distance
#define vector_distance_squared simd_distance_squared
#define vector_normalize simd_normalize
#define vector_cross simd_cross
#define vector_reflect simd_reflect
#define vector_refract simd_refract
#endif

#ifdef __cplusplus
namespace simd {

SIMD_SPELL(dot)
SIMD_SPELL(project)
SIMD_SPELL(length)
SIMD_SPELL(length_squared)
SIMD_SPELL(norm_one)
SIMD_SPELL(norm_inf)
SIMD_SPELL(distance)
SIMD_SPELL(distance_squared)
SIMD_SPELL(normalize)
SIMD_SPELL(cross)
SIMD_SPELL(reflect)
SIMD_SPELL(refract)

namespace precise {
using simd::distance;
using simd::length;
using simd::normalize;
using simd::project;
} // namespace precise

} // namespace simd
#endif
