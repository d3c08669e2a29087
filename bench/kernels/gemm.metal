// c = a * b for square matrices of halves, into floats. A threadgroup of eight SIMD-groups computes a tile of c, and
// loads the next slabs of a and b while it multiplies the present ones.
#include <metal_stdlib>
using namespace metal;

#include "sizes.h"

constant constexpr uint depth = 32;             // of a slab
constant constexpr uint rows = 8, columns = 4;  // of the 8x8 matrices that one SIMD-group sums into
constant constexpr uint chunk = 8;              // halves in a uint4
constant constexpr uint chunksPerThread = GEMM_TILE * depth / chunk / GROUP_SIZE;

// Part of a matrix, on its way through registers to threadgroup memory.
template <uint width> struct Slab {
  // The padding spreads the rows of an 8x8 matrix over the memory banks.
  static constant constexpr uint pitch = width + chunk, chunksPerRow = width / chunk;
  uint4 held[chunksPerThread];

  void fetch(const device half* corner, uint side, uint t) {
#pragma unroll
    for (uint j = 0; j < chunksPerThread; ++j) {
      const uint at = t + j * GROUP_SIZE;
      held[j] = ((const device uint4*)(corner + at / chunksPerRow * side))[at % chunksPerRow];
    }
  }

  void put(threadgroup uint4* tile, uint t) const {
#pragma unroll
    for (uint j = 0; j < chunksPerThread; ++j) {
      const uint at = t + j * GROUP_SIZE;
      tile[at / chunksPerRow * (pitch / chunk) + at % chunksPerRow] = held[j];
    }
  }
};

[[max_total_threads_per_threadgroup(GROUP_SIZE)]]
kernel void gemm(const device half* a, const device half* b, device float* c, constant uint& side,
                 uint2 group [[threadgroup_position_in_grid]], uint t [[thread_index_in_threadgroup]],
                 uint simd [[simdgroup_index_in_threadgroup]]) {
  using Left = Slab<depth>;
  using Right = Slab<GEMM_TILE>;
  threadgroup uint4 leftTile[GEMM_TILE * Left::pitch / chunk];
  threadgroup uint4 rightTile[depth * Right::pitch / chunk];
  const uint top = simd / 4 * 8 * rows, edge = simd % 4 * 8 * columns;
  const threadgroup half* ownLeft = (const threadgroup half*)leftTile + top * Left::pitch;
  const threadgroup half* ownRight = (const threadgroup half*)rightTile + edge;
  a += group.y * GEMM_TILE * side;
  b += group.x * GEMM_TILE;

  simdgroup_float8x8 sums[rows * columns];
#pragma unroll
  for (uint j = 0; j < rows * columns; ++j) sums[j] = make_filled_simdgroup_matrix<float, 8, 8>(0.0f);

  Left left;
  Right right;
  left.fetch(a, side, t);
  right.fetch(b, side, t);
  for (uint done = depth; done <= side; done += depth) {
    left.put(leftTile, t);
    right.put(rightTile, t);
    threadgroup_barrier(mem_flags::mem_threadgroup);
    if (done < side) {
      left.fetch(a + done, side, t);
      right.fetch(b + done * side, side, t);
    }
#pragma unroll
    for (uint k = 0; k < depth; k += 8) {
      simdgroup_half8x8 down[rows], across[columns];
#pragma unroll
      for (uint j = 0; j < rows; ++j) simdgroup_load(down[j], ownLeft + 8 * j * Left::pitch + k, Left::pitch);
#pragma unroll
      for (uint j = 0; j < columns; ++j) simdgroup_load(across[j], ownRight + k * Right::pitch + 8 * j, Right::pitch);
#pragma unroll
      for (uint j = 0; j < rows * columns; ++j)
        simdgroup_multiply_accumulate(sums[j], down[j % rows], across[j / rows], sums[j]);
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
  }

  c += (group.y * GEMM_TILE + top) * side + group.x * GEMM_TILE + edge;
#pragma unroll
  for (uint j = 0; j < rows * columns; ++j) simdgroup_store(sums[j], c + j % rows * 8 * side + j / rows * 8, side);
}
