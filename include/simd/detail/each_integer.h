#define SIMD_SIGNED char
#define SIMD_NAME char
#include "for_type.h"
#define SIMD_NAME uchar
#include "for_type.h"
#undef SIMD_SIGNED

#define SIMD_SIGNED short
#define SIMD_NAME short
#include "for_type.h"
#define SIMD_NAME ushort
#include "for_type.h"
#undef SIMD_SIGNED

#define SIMD_SIGNED int
#define SIMD_NAME int
#include "for_type.h"
#define SIMD_NAME uint
#include "for_type.h"
#undef SIMD_SIGNED

#define SIMD_SIGNED long
#define SIMD_NAME long
#include "for_type.h"
#define SIMD_NAME ulong
#include "for_type.h"
#undef SIMD_SIGNED

#undef SIMD_FOR_TYPE
#undef SIMD_FOR_WIDTH
