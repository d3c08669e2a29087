#define SIMD_NAME float
#define SIMD_SIGNED int
#define SIMD_SUFFIX f
#include "for_type.h"
#undef SIMD_SIGNED
#undef SIMD_SUFFIX

#define SIMD_NAME double
#define SIMD_SIGNED long
#define SIMD_SUFFIX
#include "for_type.h"
#undef SIMD_SIGNED
#undef SIMD_SUFFIX

#undef SIMD_FOR_TYPE
#undef SIMD_FOR_WIDTH
