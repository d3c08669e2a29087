// The three steps that come before a product of halves: measure each line, cut it, and judge what the cut lost.
#include "device.cuh"

namespace metalloid::cuda::matmul {

constexpr uint32_t infinityBits = 0x7F800000;

// After scaling, no magnitude reaches 2^15, and an inexact element is off by at most 2^-25. So it adds at most 2^-10 to
// the error of a sum. A pair of elements that are not small adds at least 2^12 to that sum's magnitudes, of which float
// arithmetic rounds away 2^-24. Four such pairs therefore outweigh one inexact element.
constexpr float smallMagnitude = 0x1p6F;
constexpr unsigned pairsForAnInexactElement = 4;

constexpr unsigned pieceLength = 8;
using Piece = float[pieceLength];

// A thread's share of a matrix: in one line, a quarter of each of several slices.
struct Share {
  DEVICE explicit Share(const Split& split)
      : side(blockRow() == 0 ? split.left : split.right), inner(split.product.inner) {
    // Neighbouring blocks read neighbouring memory.
    const unsigned down = divideUp(side.lines, Split::cutLines), along = divideUp(split.slices, Split::cutSlices);
    const bool isAlongLines = side.source.isRowMajor();
    line = (isAlongLines ? blockIndex() / along : blockIndex() % down) * Split::cutLines + threadIndex() / 4;
    firstSlice = (isAlongLines ? blockIndex() % along : blockIndex() / down) * Split::cutSlices;
    exists = line < side.lines && firstSlice < split.slices;
  }

  DEVICE unsigned firstColumn(unsigned slice) const {
    return slice * Split::sliceDepth + threadIndex() % 4 * pieceLength;
  }
  DEVICE Global<Split::LineFacts>* facts() const { return global<Split::LineFacts>(side.facts) + line; }

  // Beyond the matrix there are zeros.
  DEVICE void read(Piece (&pieces)[Split::cutSlices]) const {
    const engine::Operand& source = side.source;
    const Global<float>* first = global<float>(source.address) + line * source.rowStride;
    const bool isWhole = exists && (firstSlice + Split::cutSlices) * Split::sliceDepth <= inner;
    if (isWhole && source.isRowMajor() && uint64_t(first) % sizeof(Float4) == 0) {
#pragma unroll
      for (unsigned i = 0; i < Split::cutSlices * 2; ++i) {
        const Float4 values = reinterpret_cast<const Global<Float4>*>(first + firstColumn(firstSlice + i / 2))[i % 2];
#pragma unroll
        for (unsigned j = 0; j < 4; ++j) pieces[i / 2][i % 2 * 4 + j] = values[j];
      }
      return;
    }
#pragma unroll
    for (unsigned i = 0; i < Split::cutSlices; ++i)
#pragma unroll
      for (unsigned j = 0; j < pieceLength; ++j) {
        const unsigned column = firstColumn(firstSlice + i) + j;
        pieces[i][j] = exists && column < inner ? first[column * source.columnStride] : 0;
      }
  }

  const Split::Side side;
  const unsigned inner;
  unsigned line, firstSlice;
  bool exists;
};

// Of the four threads that share a line.
DEVICE uint32_t total(uint32_t value) {
  value += exchange(value, 1);
  return value + exchange(value, 2);
}

struct Measure {
  static constexpr unsigned threads = Split::cutThreads, blocks = 3;

  DEVICE static void run(const Split& split) {
    const Share share(split);
    Piece pieces[Split::cutSlices];
    share.read(pieces);
    uint32_t largest = 0;
#pragma unroll
    for (const Piece& piece : pieces)
#pragma unroll
      for (const float value : piece) largest = most(largest, __builtin_bit_cast(uint32_t, value) & 0x7FFFFFFF);
    largest = most(largest, exchange(largest, 1));
    largest = most(largest, exchange(largest, 2));
    if (share.exists && threadIndex() % 4 == 0)
      __scoped_atomic_fetch_max(&share.facts()->largest, largest, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  }
};

struct Cut {
  static constexpr unsigned threads = Split::cutThreads, blocks = 2;

  DEVICE static void run(const Split& split) {
    using Halves = Vector<_Float16, pieceLength>;
    const Share share(split);
    const float scale = powerOfTwo(shiftFor(share.exists ? share.facts()->largest : 0));
    Piece pieces[Split::cutSlices];
    share.read(pieces);
    uint32_t small = 0, inexact = 0;
#pragma unroll
    for (unsigned i = 0; i < Split::cutSlices; ++i) {
      const unsigned slice = share.firstSlice + i;
      Halves high, low;
#pragma unroll
      for (unsigned j = 0; j < pieceLength; ++j) {
        const float value = pieces[i][j] * scale, magnitude = __builtin_fabsf(value);
        high[j] = _Float16(value);
        const float rest = value - float(high[j]);
        low[j] = _Float16(rest);
        small += magnitude < smallMagnitude && share.firstColumn(slice) + j < share.inner;
        inexact += __builtin_fabsf(rest - float(low[j])) * 0x1p23F > magnitude || (value == 0 && pieces[i][j] != 0);
      }
      if (!share.exists || slice >= split.slices) continue;
      Global<Halves>* to = global<Halves>(share.side.halves +
                                          (uint64_t(slice) * share.side.paddedLines + share.line) * Split::lineBytes);
      const unsigned piece = threadIndex() % 4 ^ share.line % 8;
      to[piece] = high;
      to[piece ^ 4] = low;
    }
    small = total(small);
    inexact = total(inexact);
    if (!share.exists || threadIndex() % 4 != 0) return;
    if (small) __scoped_atomic_fetch_add(&share.facts()->small, small, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
    if (inexact) __scoped_atomic_fetch_add(&share.facts()->inexact, inexact, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  }
};

struct Judge {
  static constexpr unsigned threads = Split::judgeThreads, blocks = 1;

  DEVICE static void run(const Split& split) {
    const Split::LineFacts left = worstOf(split.left), right = worstOf(split.right);
    // Any row and any column have at least this many places where neither is small.
    const int64_t pairs = int64_t(split.product.inner) - left.small - right.small;
    const int64_t inexact = int64_t(left.inexact) + right.inexact;
    if (threadIndex() == 0)
      *global<uint32_t>(split.verdict) = most(left.largest, right.largest) < infinityBits &&
                                         (inexact == 0 || inexact * pairsForAnInexactElement <= pairs);
  }

  // A line of zeros gives exact zeros, and does not count.
  DEVICE static Split::LineFacts worstOf(const Split::Side& side) {
    Split::LineFacts worst{};
#pragma unroll 4
    for (unsigned line = threadIndex(); line < side.lines; line += threads) {
      const Global<Split::LineFacts>* facts = global<Split::LineFacts>(side.facts) + line;
      const uint32_t largest = facts->largest, small = facts->small;
      worst = {most(worst.largest, largest), most(worst.small, largest ? small : 0),
               most<uint32_t>(worst.inexact, facts->inexact)};
    }
    return {mostInBlock(worst.largest), mostInBlock(worst.small), mostInBlock(worst.inexact)};
  }

  DEVICE static uint32_t mostInBlock(uint32_t value) {
    static SHARED uint32_t ofWarps[32];
    ofWarps[threadIndex() / 32] = __nvvm_redux_sync_umax(value, ~0U);
    __syncthreads();
    value = __nvvm_redux_sync_umax(ofWarps[threadIndex() % 32], ~0U);
    __syncthreads();
    return value;
  }
};

KERNEL(STEP::threads, STEP::blocks)(const Split split) { STEP::run(split); }

} // namespace metalloid::cuda::matmul
