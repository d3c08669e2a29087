// Comparing vectors gives a mask, whose lanes are -1 or 0. A lane counts as true if its top bit is set.
#pragma once
#pragma GCC system_header

#include "vector_types.h"

#ifdef SIMD_FUNCTION
#define SIMD_FOR_WIDTH "integer_logic.h"
#include "detail/each_integer.h"
#define SIMD_FOR_WIDTH "real_logic.h"
#include "detail/each_real.h"

#define vector_any simd_any
#define vector_all simd_all
#define vector_select simd_select
#define vector_bitselect simd_bitselect
#endif

#ifdef __cplusplus
namespace simd {
SIMD_SPELL(any)
SIMD_SPELL(all)
SIMD_SPELL(select)
SIMD_SPELL(bitselect)
} // namespace simd
#endif
