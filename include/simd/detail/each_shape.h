// Includes SIMD_FOR_SHAPE for each number of columns.
#if SIMD_LANES <= 4
#define SIMD_COLUMNS 2
#include SIMD_FOR_SHAPE
#undef SIMD_COLUMNS
#define SIMD_COLUMNS 3
#include SIMD_FOR_SHAPE
#undef SIMD_COLUMNS
#define SIMD_COLUMNS 4
#include SIMD_FOR_SHAPE
#undef SIMD_COLUMNS
#endif
