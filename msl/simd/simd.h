// The names by which headers that are shared with the host know vectors and matrices.
#pragma once

namespace simd = metal;

#define __METAL_SIMD_VECTOR(name)                                                                                      \
  typedef name simd_##name, vector_##name;                                                                             \
  typedef packed_##name simd_packed_##name;
#define __METAL_SIMD_VECTORS(T) __METAL_SIMD_VECTOR(T##2) __METAL_SIMD_VECTOR(T##3) __METAL_SIMD_VECTOR(T##4)
__METAL_SIMD_VECTORS(char)
__METAL_SIMD_VECTORS(uchar)
__METAL_SIMD_VECTORS(short)
__METAL_SIMD_VECTORS(ushort)
__METAL_SIMD_VECTORS(int)
__METAL_SIMD_VECTORS(uint)
__METAL_SIMD_VECTORS(long)
__METAL_SIMD_VECTORS(ulong)
__METAL_SIMD_VECTORS(half)
__METAL_SIMD_VECTORS(float)
#undef __METAL_SIMD_VECTORS
#undef __METAL_SIMD_VECTOR

#define __METAL_SIMD_MATRIX(name) typedef metal::name simd_##name, matrix_##name;
#define __METAL_SIMD_MATRICES(T) __METAL_SIMD_MATRIX(T##x2) __METAL_SIMD_MATRIX(T##x3) __METAL_SIMD_MATRIX(T##x4)
__METAL_SIMD_MATRICES(half2)
__METAL_SIMD_MATRICES(half3)
__METAL_SIMD_MATRICES(half4)
__METAL_SIMD_MATRICES(float2)
__METAL_SIMD_MATRICES(float3)
__METAL_SIMD_MATRICES(float4)
#undef __METAL_SIMD_MATRICES
#undef __METAL_SIMD_MATRIX
