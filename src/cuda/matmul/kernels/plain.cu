// Any product, in ordinary arithmetic. A block of 16 x 16 threads takes one square tile of the result at a time.
#include "device.cuh"

namespace metalloid::cuda::matmul {
namespace {

template <engine::Element> struct Types;
template <> struct Types<engine::Element::Half> {
  using Stored = _Float16;
  using Sum = float;
};
template <> struct Types<engine::Element::BFloat> {
  using Stored = __bf16;
  using Sum = float;
};
template <> struct Types<engine::Element::Float> {
  using Stored = float;
  using Sum = float;
};
template <> struct Types<engine::Element::Double> {
  using Stored = double;
  using Sum = double;
};

constexpr engine::Element type = engine::Element::ELEMENT;
using Stored = Types<type>::Stored;
using Sum = Types<type>::Sum;

constexpr unsigned side = Plain::tileSide(type, LARGE), depth = 1024 / side, loads = side * depth / Plain::threads;

// A thread has `own` rows and columns of the tile, in runs that it reads from shared memory at once.
constexpr unsigned own = side / 16, runLength = own == 8 ? 4 : 2, runs = own / runLength;
using Run = Vector<Sum, runLength>;

// The padding spreads a transposing store over the banks.
constexpr unsigned slabStride = side + 4;
using Slab = Sum[depth * slabStride];

DEVICE unsigned positionOf(unsigned thread, unsigned index) {
  return index / runLength * 16 * runLength + thread * runLength + index % runLength;
}

// Brings `side` rows of a matrix to shared memory, `depth` columns at a time. Neighbouring threads read neighbours.
class Loader {
public:
  DEVICE Loader(const engine::Operand& from, uint64_t firstRow, uint64_t rows) {
    const bool alongRows = from.isRowMajor();
    const unsigned row = alongRows ? threadIndex() / depth : threadIndex() % side;
    const unsigned rowStep = alongRows ? Plain::threads / depth : 0;
    column_ = alongRows ? threadIndex() % depth : threadIndex() / side;
    columnStep_ = alongRows ? 0 : Plain::threads / side;
    next_ = global<Stored>(from.address) + (firstRow + row) * from.rowStride + column_ * from.columnStride;
    step_ = rowStep * from.rowStride + columnStep_ * from.columnStride;
    advance_ = depth * from.columnStride;
    slot_ = column_ * slabStride + row;
    slotStep_ = columnStep_ * slabStride + rowStep;
#pragma unroll
    for (unsigned i = 0; i < loads; ++i) inRows_ += firstRow + row + i * rowStep < rows;
  }

  DEVICE void fetch(unsigned columns) {
#pragma unroll
    for (unsigned i = 0; i < loads; ++i)
      held_[i] = i < inRows_ && column_ + i * columnStep_ < columns ? next_[i * step_] : Stored(0);
    next_ += advance_;
  }

  DEVICE void put(Slab& slab) const {
#pragma unroll
    for (unsigned i = 0; i < loads; ++i) slab[slot_ + i * slotStep_] = Sum(held_[i]);
  }

private:
  const Global<Stored>* next_;
  uint64_t step_, advance_;
  unsigned column_, columnStep_, slot_, slotStep_, inRows_ = 0;
  Stored held_[loads];
};

DEVICE void accumulate(Sum (&sums)[own][own], const Slab& left, const Slab& right, unsigned y, unsigned x) {
#pragma unroll
  for (unsigned step = 0; step < depth; ++step) {
    Run a[runs], b[runs];
#pragma unroll
    for (unsigned run = 0; run < runs; ++run) {
      a[run] = *reinterpret_cast<const Run*>(&left[step * slabStride + positionOf(y, run * runLength)]);
      b[run] = *reinterpret_cast<const Run*>(&right[step * slabStride + positionOf(x, run * runLength)]);
    }
#pragma unroll
    for (unsigned i = 0; i < own; ++i)
#pragma unroll
      for (unsigned j = 0; j < own; ++j)
        sums[i][j] += a[i / runLength][i % runLength] * b[j / runLength][j % runLength];
  }
}

DEVICE void multiplyTile(const engine::Product& product, uint64_t firstRow, uint64_t firstColumn) {
  static SHARED Slab lefts[2], rights[2];
  // A warp covers 4 x 8 threads, and so reads few different addresses.
  const unsigned warp = threadIndex() / 32, lane = threadIndex() % 32;
  const unsigned y = warp / 2 * 4 + lane / 16 * 2 + lane % 2, x = warp % 2 * 8 + lane / 2 % 8;
  Loader left(product.left, firstRow, product.rows), right(product.right.transposed(), firstColumn, product.columns);
  uint64_t unread = product.inner;
  const auto fetch = [&] {
    const unsigned columns = least<uint64_t>(unread, depth);
    left.fetch(columns);
    right.fetch(columns);
    unread -= columns;
    return columns > 0;
  };

  Sum sums[own][own] = {};
  bool isHeld = fetch();
  for (unsigned turn = 0; isHeld; turn ^= 1) {
    left.put(lefts[turn]);
    right.put(rights[turn]);
    __syncthreads();
    isHeld = fetch();
    accumulate(sums, lefts[turn], rights[turn], y, x);
  }
  __syncthreads();

  const Sum alpha = product.alpha, beta = product.beta;
#pragma unroll
  for (unsigned i = 0; i < own; ++i)
#pragma unroll
    for (unsigned j = 0; j < own; ++j) {
      const uint64_t row = firstRow + positionOf(y, i), column = firstColumn + positionOf(x, j);
      if (row < product.rows && column < product.columns)
        update<Stored>(global<Stored>(product.result.address) + row * product.result.rowStride + column,
                       alpha * sums[i][j], beta);
    }
}

} // namespace

KERNEL(Plain::threads, 2)(const Plain plain) {
  if (plain.verdict && *global<uint32_t>(plain.verdict)) return;
  const engine::Product& product = plain.product;
  const uint64_t down = divideUp(product.rows, side), across = divideUp(product.columns, side), tiles = down * across;
  for (uint64_t index = blockIndex(); index < tiles * product.matrices; index += blockCount()) {
    const Tile tile = tileAt(index % tiles, down, across);
    multiplyTile(product.matrix(index / tiles), tile.row * side, tile.column * side);
  }
}

} // namespace metalloid::cuda::matmul
