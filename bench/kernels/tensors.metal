// Kernels on Metal 4's tensor operations. All matrices hold halves, row by row.
#include <MetalPerformancePrimitives/MetalPerformancePrimitives.h>
using namespace metal;
using namespace mpp::tensor_ops;

#include "sizes.h"

// c = a * b for square matrices, into floats. A threadgroup computes a tile of c with one operation.
kernel void tensor_product(device half* a, device half* b, device float* c, constant uint& side,
                           uint2 tile [[threadgroup_position_in_grid]]) {
  const dextents<int, 2> sizes(side, side);
  auto left = tensor(a, sizes).slice(0, GEMM_TILE * tile.y), right = tensor(b, sizes).slice(GEMM_TILE * tile.x, 0);
  matmul2d<matmul2d_descriptor(GEMM_TILE, GEMM_TILE), execution_simdgroups<GROUP_SIZE / 32>> product;
  auto sums = product.get_destination_cooperative_tensor<decltype(left), decltype(right), float>();
  product.run(left, right, sums);
  sums.store(tensor(c, sizes).slice(GEMM_TILE * tile.x, GEMM_TILE * tile.y));
}
