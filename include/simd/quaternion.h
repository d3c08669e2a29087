#pragma once
#pragma GCC system_header

#include "matrix.h"
#include "vector_make.h"

#ifdef SIMD_FUNCTION
#define SIMD_QUAT_float quatf
#define SIMD_QUAT_double quatd
#define SIMD_QUAT_NAME SIMD_JOIN(SIMD_QUAT_, SIMD_NAME, )
#define SIMD_QUAT SIMD_JOIN(simd_, SIMD_QUAT_NAME, )

#define SIMD_FOR_TYPE "real_quaternion.h"
#include "detail/each_real.h"
#endif

#ifdef __cplusplus
namespace simd {

#define SIMD_FOR_TYPE "quaternion_class.h"
#include "detail/each_real.h"

} // namespace simd
#endif
