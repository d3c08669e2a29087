// A tall float matrix times a narrow one, at nearly the speed of memory. A warp takes 32 rows at a time. Four lanes
// share a row, take 16 bytes of it each in a step, and add up their sums at the end.
#include "device.cuh"

namespace metalloid::cuda::matmul {
namespace {

constexpr unsigned columns = COLUMNS, quads = columns / 4, rowStep = 8, ringSteps = Thin::ringSteps;
constexpr unsigned warpRows = Thin::warpRows, ownRows = warpRows / rowStep, warps = Thin::threads / 32;

// The index, in shared memory, of four columns in a row of the right matrix. What the lanes read at once is adjacent.
DEVICE unsigned slotOf(unsigned step, unsigned lane, unsigned element, unsigned quad) {
  return ((step * 4 + element) * quads + quad) * 4 + lane;
}

// Its copies join the ring's first group. They go through the first cache, since all blocks ask for the same bytes.
DEVICE void stageRight(const engine::Product& product, Float4* staged, unsigned steps) {
  const engine::Operand& right = product.right;
  for (unsigned index = threadIndex(); index < steps * Thin::depthStep * columns; index += Thin::threads) {
    const unsigned row = index / columns, column = index % columns;
    const Float4* slot = &staged[slotOf(row / Thin::depthStep, row / 4 % 4, row % 4, column / 4)];
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(sharedAddress(slot) + column % 4 * 4),
                 "l"(right.address + (row * right.rowStride + column * right.columnStride) * sizeof(float)),
                 "r"(row < product.inner && column < product.columns ? 4 : 0)
                 : "memory");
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

// A thread's part of the left matrix, as a sequence of steps that arrive in a ring in shared memory. No other thread
// reads them, so there is no barrier.
class Ring {
public:
  DEVICE Ring(const engine::Product& product, Float4* slots, uint64_t firstRow)
      : product_(product), slots_(slots + threadIndex()), row_(firstRow) {
#pragma nounroll
    for (unsigned step = 0; step < ringSteps; ++step) request(step);
  }

  // For the oldest step, and all copies that were started before it.
  DEVICE static void wait() { asm volatile("cp.async.wait_group %0;" ::"n"(ringSteps - 1) : "memory"); }

  DEVICE void take(Float4 (&values)[ownRows]) {
    wait();
#pragma unroll
    for (unsigned i = 0; i < ownRows; ++i) values[i] = *slot(oldest_, i);
  }

  // Once what was taken has been used.
  DEVICE void refill() {
    request(oldest_);
    oldest_ = (oldest_ + 1) % ringSteps;
  }

private:
  DEVICE Float4* slot(unsigned step, unsigned i) const { return slots_ + (step * ownRows + i) * Thin::threads; }

  // What lies outside the matrix arrives as zeros.
  DEVICE void request(unsigned step) {
    const unsigned column = column_ + threadIndex() % 4 * 4;
    const uint64_t rowBytes = product_.left.rowStride * sizeof(float);
    const uint64_t first = product_.left.address + row_ * rowBytes + column * sizeof(float);
#pragma unroll
    for (unsigned i = 0; i < ownRows; ++i) {
      const bool exists = row_ + i * rowStep < product_.rows && column < unsigned(product_.inner);
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(sharedAddress(slot(step, i))),
                   "l"(first + i * rowStep * rowBytes), "r"(exists ? 16 : 0)
                   : "memory");
    }
    asm volatile("cp.async.commit_group;" ::: "memory");
    column_ += Thin::depthStep;
    if (column_ < unsigned(product_.inner)) return;
    column_ = 0;
    row_ += blockCount() * warps * warpRows;
  }

  const engine::Product& product_;
  Float4* const slots_;
  uint64_t row_;
  unsigned column_ = 0, oldest_ = 0;
};

} // namespace

KERNEL(Thin::threads, 4)(const engine::Product batch) {
  extern SHARED Float4 shared[];
  Float4* right = shared + Thin::ringBytes / sizeof(Float4);
  const engine::Product product = batch.matrix(blockRow());
  const unsigned lane = threadIndex() % 4, steps = divideUp(product.inner, Thin::depthStep);
  const unsigned firstRow = (blockIndex() * warps + threadIndex() / 32) * warpRows, ownRow = threadIndex() % 32 / 4;

  stageRight(product, right, steps);
  Ring left(product, shared, firstRow + ownRow);
  left.wait();
  __syncthreads();

  for (uint64_t row = firstRow; row < product.rows; row += blockCount() * warps * warpRows) {
    float sums[ownRows][columns] = {};
#pragma nounroll
    for (unsigned step = 0; step < steps; ++step) {
      Float4 taken[ownRows];
      left.take(taken);
#pragma unroll
      for (unsigned element = 0; element < 4; ++element)
#pragma unroll
        for (unsigned quad = 0; quad < quads; ++quad) {
          const Float4 values = right[slotOf(step, lane, element, quad)];
#pragma unroll
          for (unsigned i = 0; i < ownRows; ++i)
#pragma unroll
            for (unsigned j = 0; j < 4; ++j) sums[i][quad * 4 + j] += taken[i][element] * values[j];
        }
      left.refill();
    }
#pragma unroll
    for (unsigned i = 0; i < ownRows; ++i) storeRow(product, row + ownRow + i * rowStep, sums[i]);
  }
}

} // namespace metalloid::cuda::matmul
