// A header that a kernel shares with its host.
#pragma once

#include <simd/simd.h>

// clang-format off
#define EACH_SHARED_TYPE(X)                                                                                            \
  X(simd_char2) X(simd_uchar3) X(simd_uchar4) X(simd_short3) X(vector_ushort4) X(simd_half2) X(simd_half3)             \
  X(simd_int2) X(vector_uint3) X(simd_long2) X(simd_ulong3) X(simd_long4) X(vector_float2) X(simd::float3)             \
  X(simd_float4) X(simd_packed_float2) X(packed_float4) X(simd_packed_half4) X(matrix_float2x2) X(simd_float3x3)       \
  X(simd_float3x2) X(simd_float2x3) X(simd::float4x4) X(simd_float4x3) X(simd_half3x3) X(Scene)
// clang-format on

typedef struct {
  char flag;
  vector_float3 position;
  simd_packed_float4 offset;
  matrix_float3x3 rotation;
} Scene;
