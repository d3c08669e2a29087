// Includes SIMD_FOR_TYPE once, and SIMD_FOR_WIDTH for each number of lanes, for the type that SIMD_NAME names.
#ifdef SIMD_FOR_TYPE
#include SIMD_FOR_TYPE
#endif

#ifdef SIMD_FOR_WIDTH
#define SIMD_LANES 2
#include SIMD_FOR_WIDTH
#undef SIMD_LANES
#define SIMD_LANES 3
#include SIMD_FOR_WIDTH
#undef SIMD_LANES
#define SIMD_LANES 4
#include SIMD_FOR_WIDTH
#undef SIMD_LANES
#define SIMD_LANES 8
#include SIMD_FOR_WIDTH
#undef SIMD_LANES
#define SIMD_LANES 16
#include SIMD_FOR_WIDTH
#undef SIMD_LANES
#endif

#undef SIMD_NAME
