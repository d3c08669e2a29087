// With helper.metal, the source of the files in this folder, which every later release must run.
#include <metal_stdlib>
using namespace metal;

constant int factor [[function_constant(3)]];
constant bool scales = is_function_constant_defined(factor);
constant short steps[] = {1, 2, 4};

float shifted(float x);

kernel void alone(device float* x, constant float& unused [[function_constant(scales)]],
                  uint i [[thread_position_in_grid]]) {
  threadgroup float all[3];
  all[i] = x[i] * steps[i];
  threadgroup_barrier(mem_flags::mem_threadgroup);
  x[i] = all[2 - i] + simd_sum(x[i]) + precise::exp2(x[i]) + (scales ? factor : 0);
}

kernel void linked(device float* x, uint i [[thread_position_in_grid]]) { x[i] = shifted(x[i]); }
