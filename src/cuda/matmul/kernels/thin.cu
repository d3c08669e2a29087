// A tall float matrix times a narrow one, at the speed of memory. The left matrix goes straight to registers: four
// lanes share a row, read 16 bytes of it each at a time, and add up their sums at the end.
#include "device.cuh"

namespace metalloid::cuda::matmul {
namespace {

constexpr unsigned columns = COLUMNS, quads = columns / 4, ownRows = 4, rowStep = 8;

// The index, in shared memory, of four columns in a row of the right matrix. What the lanes read at once is adjacent.
DEVICE unsigned slotOf(unsigned step, unsigned lane, unsigned element, unsigned quad) {
  return ((step * 4 + element) * quads + quad) * 4 + lane;
}

DEVICE void stageRight(const engine::Product& product, Float4* staged, unsigned steps) {
  const engine::Operand& right = product.right;
#pragma unroll 4
  for (unsigned index = threadIndex(); index < steps * Thin::depthStep * quads; index += Thin::threads) {
    const unsigned row = index / quads, quad = index % quads;
    Float4 values = 0;
#pragma unroll
    for (unsigned i = 0; i < 4; ++i)
      if (row < product.inner && quad * 4 + i < product.columns)
        values[i] = global<float>(right.address)[row * right.rowStride + (quad * 4 + i) * right.columnStride];
    staged[slotOf(row / Thin::depthStep, row / 4 % 4, row % 4, quad)] = values;
  }
}

// Two lanes each take over one half of the first `2 * Kept` sums.
template <unsigned Kept> DEVICE void fold(float (&sums)[columns], unsigned laneBit) {
  const bool isUpper = threadIndex() & laneBit;
#pragma unroll
  for (unsigned i = 0; i < Kept; ++i) {
    const float lower = sums[i], upper = sums[Kept + i];
    sums[i] = (isUpper ? upper : lower) + exchange(isUpper ? lower : upper, laneBit);
  }
}

DEVICE void storeRow(const engine::Product& product, uint64_t row, float (&sums)[columns]) {
  fold<columns / 2>(sums, 2);
  fold<quads>(sums, 1);
  if (row >= product.rows) return;
  const engine::Operand& result = product.result;
  const unsigned first = threadIndex() % 4 * quads;
  Global<float>* to = global<float>(result.address) + row * result.rowStride + first * result.columnStride;
  const float alpha = product.alpha, beta = product.beta;
  using Whole = Vector<float, quads>;
  if (beta == 0 && result.isRowMajor() && first + quads <= product.columns && uint64_t(to) % sizeof(Whole) == 0) {
    Whole values;
#pragma unroll
    for (unsigned i = 0; i < quads; ++i) values[i] = alpha * sums[i];
    *reinterpret_cast<Global<Whole>*>(to) = values;
    return;
  }
#pragma unroll
  for (unsigned i = 0; i < quads; ++i)
    if (first + i < product.columns) update<float>(to + i * result.columnStride, alpha * sums[i], beta);
}

} // namespace

KERNEL(Thin::threads, 4)(const engine::Product batch) {
  extern SHARED Float4 right[];
  const engine::Product product = batch.matrix(blockRow());
  const unsigned lane = threadIndex() % 4, inner = product.inner, steps = divideUp(inner, Thin::depthStep);
  const uint64_t firstRow =
      uint64_t(blockIndex()) * Thin::rowsInABlock + threadIndex() / 32 * ownRows * rowStep + threadIndex() % 32 / 4;

  const Global<Float4>* rows[ownRows];
#pragma unroll
  for (unsigned i = 0; i < ownRows; ++i) {
    const uint64_t row = least(firstRow + i * rowStep, product.rows - 1);
    rows[i] = global<Float4>(product.left.address + row * product.left.rowStride * sizeof(float)) + lane;
  }
  Float4 next[ownRows];
  const auto fetch = [&](unsigned step) {
#pragma unroll
    for (unsigned i = 0; i < ownRows; ++i)
      next[i] = step * Thin::depthStep + lane * 4 < inner ? rows[i][step * 4] : Float4(0);
  };

  fetch(0);
  stageRight(product, right, steps);
  __syncthreads();

  float sums[ownRows][columns] = {};
#pragma nounroll
  for (unsigned step = 0; step < steps; ++step) {
    Float4 left[ownRows];
#pragma unroll
    for (unsigned i = 0; i < ownRows; ++i) left[i] = next[i];
    fetch(step + 1);
#pragma unroll
    for (unsigned element = 0; element < 4; ++element)
#pragma unroll
      for (unsigned quad = 0; quad < quads; ++quad) {
        const Float4 values = right[slotOf(step, lane, element, quad)];
#pragma unroll
        for (unsigned i = 0; i < ownRows; ++i)
#pragma unroll
          for (unsigned j = 0; j < 4; ++j) sums[i][quad * 4 + j] += left[i][element] * values[j];
      }
  }
#pragma unroll
  for (unsigned i = 0; i < ownRows; ++i) storeRow(product, firstRow + i * rowStep, sums[i]);
}

} // namespace metalloid::cuda::matmul
