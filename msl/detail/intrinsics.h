// The operations of kernel IR that the library is built on. src/ir/intrinsics.hpp defines their meaning and numbers.
#pragma once

#include <metal_type_traits>

extern "C" {
uint __metalloid_builtin(uint builtin, uint axis);
void __metalloid_threadgroup_barrier(uint flags);
void __metalloid_simdgroup_barrier(uint flags);
void __metalloid_fence(uint flags, uint scope);
uint __metalloid_ballot(bool vote);
uint __metalloid_shuffle(uint value, uint lane);
uint __metalloid_reduce_i32(uint value, uint reduction, uint width);
float __metalloid_reduce_f32(float value, uint reduction, uint width);
uint __metalloid_inclusive_scan_i32(uint value, uint reduction, uint width);
float __metalloid_inclusive_scan_f32(float value, uint reduction, uint width);
uint __metalloid_exclusive_scan_i32(uint value, uint reduction, uint width);
float __metalloid_exclusive_scan_f32(float value, uint reduction, uint width);
float2 __metalloid_matrix_multiply(float a0, float a1, float b0, float b1, float c0, float c1, uint input);
metal::vec<float, 8> __metalloid_fragment_multiply(metal::vec<float, 8> a, metal::vec<float, 8> b,
                                                   metal::vec<float, 8> c, uint input, uint transposes_a,
                                                   uint transposes_b);
device uint* __metalloid_log_buffer();
}

namespace metal::__lanes {

enum : uint { simd_width = 32, quad_width = 4 };

METAL_FUNC uint index() {
  constexpr uint thread_index_in_simdgroup = 10;
  return __metalloid_builtin(thread_index_in_simdgroup, 0);
}

} // namespace metal::__lanes
