#include "cpu/matmul/blocks.hpp"

#include "cpu/codegen/target.hpp"
#include "cpu/host/host.hpp"
#include "cpu/matmul/strip.hpp"

#include <bit>
#include <type_traits>

namespace metalloid::cpu {
namespace {

// The compiler's own __bf16 would round through a call for each element.
struct BFloat {
  METALLOID_INLINE explicit BFloat(float value) {
    const auto wide = std::bit_cast<uint32_t>(value);
    bits = (value != value ? wide | 0x400000 : wide + 0x7FFF + (wide >> 16 & 1)) >> 16;
  }
  METALLOID_INLINE explicit operator float() const { return std::bit_cast<float>(uint32_t(bits) << 16); }

  uint16_t bits;
};

// With so few rows, packing the right matrix would take longer than multiplying by it.
bool streamsRight(const engine::Product& product) {
  return product.rows <= 3 * stripRows && product.right.isRowMajor() && sizeOf(product.type) >= sizeof(float);
}

template <class Isa, class Stored> class Block {
public:
  static void multiply(const engine::Product& product, Range rows, Range columns, BlockScratch& scratch) {
    // Whole vectors of the right matrix can be read where they lie. That pays if it is as compact as a packed one.
    const uint64_t rowBytes = product.right.rowStride * sizeof(Stored);
    const bool isCompact =
        columns.size() % Kernel::lanes == 0 && (rowBytes <= 128 || product.inner * rowBytes <= 24 * kibibyte);
    if (!isNarrow && product.right.isRowMajor() && (isCompact || streamsRight(product))) {
      const Range whole{columns.begin, columns.begin + roundDown(columns.size(), Kernel::lanes)};
      if (!whole.empty()) Block(product, rows, whole, scratch).run(true, isCompact ? deepest : streamedDepth);
      columns.begin = whole.end;
    }
    if (columns.empty()) return;
    const size_t fitting = BlockScratch::rightBytes / sizeof(Sum) / roundUp(columns.size(), Kernel::panelWidth);
    Block(product, rows, columns, scratch).run(false, std::min(fitting, deepest));
  }

private:
  using Sum = std::conditional_t<std::is_same_v<Stored, double>, double, float>;
  using Kernel = StripKernel<Isa, Sum>;
  static constexpr bool isNarrow = !std::is_same_v<Stored, Sum>;

  // The processor's prefetchers follow only so many rows at once.
  static constexpr size_t streamedDepth = 16;
  static constexpr size_t deepest = 2 * kibibyte / sizeof(Sum);
  // Strips of the left matrix are packed a cache line of rows at a time, or more.
  static constexpr size_t packedRows = 4 * stripRows, packedStride = deepest + 16;
  static_assert(packedRows * packedStride * sizeof(Sum) <= BlockScratch::leftBytes);

  template <class T> static View<T> viewOf(const engine::Operand& operand) {
    return {reinterpret_cast<T*>(operand.address), operand.rowStride, operand.columnStride};
  }

  Block(const engine::Product& product, Range rows, Range columns, BlockScratch& scratch)
      : left_(viewOf<const Stored>(product.left).from(rows.begin, 0)),
        right_(viewOf<const Stored>(product.right).from(0, columns.begin)),
        result_(viewOf<Stored>(product.result).from(rows.begin, columns.begin)), rows_(rows.size()),
        columns_(columns.size()), inner_(product.inner), alpha_(product.alpha), beta_(product.beta), scratch_(scratch) {
  }

  void run(bool isRightInPlace, size_t maxDepth) {
    const size_t passes = std::max<size_t>(divideUp(inner_, maxDepth), 1);
    for (size_t pass = 0, done = 0; pass < passes; ++pass) {
      Strip<Sum> strip{
          .columns = columns_, .depth = (inner_ - done) / (passes - pass), .alpha = 1, .beta = Sum(pass > 0)};
      if constexpr (isNarrow) {
        strip.result = sums();
      } else {
        strip.result = result_;
        strip.alpha = alpha_;
        if (pass == 0) strip.beta = beta_;
        if (isRightInPlace) strip.right = {&right_(done, 0), right_.rowStride, Kernel::panelWidth};
      }
      if (!isRightInPlace) strip.right = packRight(right_.from(done, 0), strip.depth);
      runStrips(strip, left_.from(0, done));
      done += strip.depth;
    }
    if constexpr (isNarrow) roundSums();
  }

  void runStrips(Strip<Sum>& strip, View<const Stored> left) {
    const View<Sum> result = strip.result;
    const bool isLeftInPlace = !isNarrow && (left.columnStride == 1 || rows_ <= stripRows);
    View<const Sum> packed{};
    for (size_t row = 0; row < rows_; row += stripRows) {
      if (!isLeftInPlace) {
        if (row % packedRows == 0) packed = packLeft(left.from(row, 0), std::min(packedRows, rows_ - row), strip.depth);
        strip.left = packed.from(row % packedRows, 0);
      } else if constexpr (!isNarrow) {
        strip.left = left.from(row, 0);
        strip.lookAhead = 2 * stripRows * left.rowStride;
      }
      strip.rows = std::min(stripRows, rows_ - row);
      strip.result = result.from(row, 0);
      Kernel::multiply(strip);
    }
  }

  METALLOID_INLINE static void widen(const Stored* __restrict from, Sum* __restrict to, size_t count) {
    for (size_t i = 0; i < count; ++i) to[i] = Sum(from[i]);
  }

  // Keeps the order in which the elements are stored, since a strip takes any strides.
  View<const Sum> packLeft(View<const Stored> left, size_t rows, size_t depth) {
    Sum* packed = reinterpret_cast<Sum*>(scratch_.left);
    const bool isRowMajor = left.columnStride == 1;
    Isa::run([&]() METALLOID_INLINE {
      if (isRowMajor)
        for (size_t row = 0; row < rows; ++row) widen(&left(row, 0), packed + row * packedStride, depth);
      else if (rows == packedRows)
        for (size_t step = 0; step < depth; ++step) widen(&left(0, step), packed + step * packedRows, packedRows);
      else
        for (size_t step = 0; step < depth; ++step) widen(&left(0, step), packed + step * packedRows, rows);
    });
    return {packed, isRowMajor ? packedStride : 1, isRowMajor ? 1 : packedRows};
  }

  Panels<Sum> packRight(View<const Stored> right, size_t depth) {
    constexpr size_t width = Kernel::panelWidth, rowsAhead = 4;
    Sum* packed = reinterpret_cast<Sum*>(scratch_.right);
    const size_t columns = columns_, stride = std::min(width, roundUp(columns, Kernel::lanes));
    const size_t copied = right.columnStride == 1 ? roundDown(columns, width) : 0;
    Isa::run([=]() METALLOID_INLINE {
      for (size_t step = 0; copied > 0 && step < depth; ++step)
        for (size_t column = 0; column < copied; column += width) {
          for (size_t line = 0; line < width; line += 64 / sizeof(Stored))
            __builtin_prefetch(&right(step + rowsAhead, column + line));
          widen(&right(step, column), packed + column * depth + step * width, width);
        }
      for (size_t first = copied; first < columns; first += width) {
        Sum* panel = packed + first * depth;
        const size_t count = std::min(width, columns - first);
        if constexpr (!isNarrow)
          if (right.columnStride == 1) {
            for (size_t step = 0; step < depth; ++step)
              Kernel::copyPadded(&right(step, first), panel + step * stride, count);
            continue;
          }
        if (count < stride) std::fill_n(panel, stride * depth, 0);
        for (size_t step = 0; step < depth; ++step)
#pragma clang loop vectorize(disable) unroll_count(4)
          for (size_t column = 0; column < count; ++column)
            panel[step * stride + column] = Sum(right(step, first + column));
      }
    });
    return {packed, stride, width * depth};
  }

  View<Sum> sums() const { return {reinterpret_cast<Sum*>(scratch_.sums), columns_, 1}; }

  void roundSums() const {
    Isa::run([*this, sums = sums()]() METALLOID_INLINE {
      for (size_t row = 0; row < rows_; ++row)
        for (size_t column = 0; column < columns_; ++column) {
          const Sum scaled = alpha_ * (&sums(row, 0))[column];
          Stored& element = result_(row, column);
          element = Stored(beta_ == 0 ? scaled : beta_ * Sum(element) + scaled);
        }
    });
  }

  View<const Stored> left_, right_;
  View<Stored> result_;
  size_t rows_, columns_, inner_;
  Sum alpha_, beta_;
  BlockScratch& scratch_;
};

template <class Isa> BlockKernel kernelFor(engine::Element type) {
  switch (type) {
  case engine::Element::Half: return Block<Isa, _Float16>::multiply;
  case engine::Element::BFloat: return Block<Isa, BFloat>::multiply;
  case engine::Element::Float: return Block<Isa, float>::multiply;
  default: return Block<Isa, double>::multiply;
  }
}

} // namespace

BlockLimits largestBlock(const engine::Product& product) {
  if (streamsRight(product)) return {product.rows, 4 * kibibyte / sizeOf(product.type)};
  if (sizeOf(product.type) >= sizeof(float)) return {256 * stripRows, kibibyte / sizeOf(product.type)};
  constexpr uint64_t columns = kibibyte / sizeof(float);
  return {roundDown(BlockScratch::sumBytes / sizeof(float) / columns, stripRows), columns};
}

BlockKernel blockKernel(engine::Element type) {
  return withVectorsOf(Target::host().vectorBytes, [&]<class Isa>(Isa) { return kernelFor<Isa>(type); });
}

} // namespace metalloid::cpu
