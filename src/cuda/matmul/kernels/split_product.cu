// high * high + high * low + low * high, on tensor cores. One thread copies slices into a ring of stages, and two
// warpgroups multiply 64 rows of the tile each. While one moves its sums to ordinary floats, the other has the cores.
#include "hopper.cuh"

namespace metalloid::cuda::matmul {

extern SHARED char stages[];

namespace {

constexpr unsigned tileColumns = COLUMNS, stageCount = Split::stages(tileColumns), groupRows = 64, multiplyingWarps = 8;
constexpr unsigned stageBytes = Split::stageBytes(tileColumns), leftBytes = Split::tileRows * Split::lineBytes;

using Sums = float[tileColumns / 2];

SHARED Barrier filled[stageCount], emptied[stageCount];

// A position in the ring.
struct Stage {
  DEVICE uint32_t address() const {
    return divideUp(sharedAddress(stages), Split::swizzleBytes) * Split::swizzleBytes + index * stageBytes;
  }

  DEVICE void advance() {
    if (++index < stageCount) return;
    index = 0;
    lap ^= 1;
  }

  unsigned index = 0, lap = 0;
};

// Calls `body` with the first row and column of each of this block's tiles.
template <class Body> DEVICE void forEachTile(const Split& split, Body body) {
  const unsigned down = divideUp(split.left.lines, Split::tileRows), across = divideUp(split.right.lines, tileColumns);
  for (unsigned index = blockIndex(); index < down * across; index += blockCount()) {
    const Tile tile = tileAt(index, down, across);
    body(unsigned(tile.row) * Split::tileRows, unsigned(tile.column) * tileColumns);
  }
}

// A tile at the edge runs on into other lines, which reach only sums that are not stored.
DEVICE void copySlices(const Split& split) {
  Stage stage;
  forEachTile(split, [&](unsigned row, unsigned column) {
#pragma nounroll
    for (unsigned slice = 0; slice < split.slices; ++slice, stage.advance()) {
      const auto linesOf = [&](const Split::Side& side, unsigned first) {
        return side.halves + (uint64_t(slice) * side.paddedLines + first) * Split::lineBytes;
      };
      emptied[stage.index].waitForPhase(stage.lap ^ 1);
      filled[stage.index].arriveAndExpect(stageBytes);
      startCopy(stage.address(), linesOf(split.left, row), leftBytes, filled[stage.index]);
      startCopy(stage.address() + leftBytes, linesOf(split.right, column), stageBytes - leftBytes, filled[stage.index]);
    }
  });
}

// The small terms go first, while truncating the sums loses little.
template <bool Accumulates> DEVICE void startSlice(Sums& sums, const Stage& stage, unsigned group) {
  constexpr unsigned second = 2, low = 4; // in the 16-byte units of a description
  const uint64_t left = describeLines(stage.address() + group * groupRows * Split::lineBytes);
  const uint64_t right = describeLines(stage.address() + leftBytes);
  filled[stage.index].waitForPhase(stage.lap);
  beginProducts();
  startProduct<Accumulates>(sums, left + low, right);
  startProduct<true>(sums, left + low + second, right + second);
  startProduct<true>(sums, left, right + low);
  startProduct<true>(sums, left + second, right + low + second);
  startProduct<true>(sums, left, right);
  startProduct<true>(sums, left + second, right + second);
  endProducts();
}

DEVICE void release(const Stage& stage) {
  if (threadIndex() % 32 == 0) emptied[stage.index].arrive();
}

DEVICE int shiftOf(const Split::Side& side, unsigned line) {
  return shiftFor(global<Split::LineFacts>(side.facts)[least(line, side.lines - 1)].largest);
}

// A thread has two adjacent columns in every eight, of two rows that are eight apart.
DEVICE void store(const Split& split, const Sums& totals, unsigned row, unsigned firstColumn) {
  const engine::Operand& result = split.product.result;
  const float alpha = split.product.alpha, beta = split.product.beta;
  const int rowShifts[] = {shiftOf(split.left, row), shiftOf(split.left, row + 8)};
  constexpr unsigned atOnce = 16;
#pragma unroll
  for (unsigned first = 0; first < tileColumns / 4; first += atOnce) {
    const auto columnAt = [&](unsigned i) { return firstColumn + (first + i) / 2 * 8 + i % 2; };
    // Loads cannot overtake stores, so several are made ahead.
    int columnShifts[atOnce];
#pragma unroll
    for (unsigned i = 0; i < atOnce; ++i) columnShifts[i] = shiftOf(split.right, columnAt(i));
#pragma unroll
    for (unsigned half = 0; half < 2; ++half) {
      Global<float>* to = global<float>(result.address) + (row + 8 * half) * result.rowStride;
      const auto exists = [&](unsigned i) {
        return row + 8 * half < split.left.lines && columnAt(i) < split.right.lines;
      };
      float held[atOnce];
#pragma unroll
      for (unsigned i = 0; i < atOnce; ++i) held[i] = beta != 0 && exists(i) ? to[columnAt(i)] : 0;
#pragma unroll
      for (unsigned i = 0; i < atOnce; ++i) {
        // Together the shifts may pass a float's range, though the result does not.
        const int shift = -rowShifts[half] - columnShifts[i], part = shift >> 1;
        const float sum = totals[(first + i) / 2 * 4 + 2 * half + i % 2] * powerOfTwo(part) * powerOfTwo(shift - part);
        if (exists(i)) to[columnAt(i)] = beta * held[i] + alpha * sum;
      }
    }
  }
}

DEVICE void multiplySlices(const Split& split, unsigned group) {
  static_assert(Split::slicesInASum == 2);
  Stage stage;
  forEachTile(split, [&](unsigned row, unsigned column) {
    Sums totals = {}, sums;
#pragma nounroll
    for (unsigned slice = 0; slice < split.slices; slice += Split::slicesInASum, stage.advance()) {
      const Stage first = stage;
      stage.advance();
      startSlice<false>(sums, first, group);
      startSlice<true>(sums, stage, group);
      waitForProducts<1>();
      release(first);
      waitForProducts<0>();
      release(stage);
#pragma unroll
      for (unsigned i = 0; i < tileColumns / 2; ++i) totals[i] += settled(sums[i]);
    }
    const unsigned warp = threadIndex() / 32 % 4, lane = threadIndex() % 32;
    store(split, totals, row + group * groupRows + warp * 16 + lane / 4, column + lane % 4 * 2);
  });
}

} // namespace

KERNEL(Split::productThreads, 1)(const Split split) {
  if (!*global<uint32_t>(split.verdict)) return;
  if (threadIndex() < stageCount) {
    filled[threadIndex()].initialise(1);
    emptied[threadIndex()].initialise(multiplyingWarps);
  }
  __syncthreads();
  // The shuffle shows the assembler that a warp agrees on it.
  const unsigned group = __nvvm_shfl_sync_idx_i32(~0U, threadIndex() / 128, 0, 31);
  if (group < multiplyingWarps / 4)
    multiplySlices(split, group);
  else if (threadIndex() % 32 == 0)
    copySlices(split);
}

} // namespace metalloid::cuda::matmul
