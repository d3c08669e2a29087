// The innermost loops of a product, written once for every width of vector.
#pragma once

#include "cpu/matmul/blocks.hpp"

#include <type_traits>

// Code takes on the instruction set of the `run` that it is inlined into.
#define METALLOID_INLINE __attribute__((always_inline))

namespace metalloid::cpu {

template <class T> struct View {
  T* first;
  size_t rowStride, columnStride;

  METALLOID_INLINE T& operator()(size_t row, size_t column) const {
    return first[row * rowStride + column * columnStride];
  }
  METALLOID_INLINE View from(size_t row, size_t column) const {
    return {&(*this)(row, column), rowStride, columnStride};
  }
};

// Panels side by side, each a whole number of vectors wide.
template <class T> struct Panels {
  const T* first;
  size_t rowStride, panelStride;
};

// result = alpha * left * right + beta * result, for up to `stripRows` rows.
template <class T> struct Strip {
  View<const T> left;
  Panels<T> right;
  View<T> result;
  size_t rows, columns, depth;
  T alpha, beta;
  size_t lookAhead; // from an element of `left` to one that a later strip needs
};

// `Isa` is one of the host's. A panel is as many vectors across as leave registers for the sums of a whole strip.
template <class Isa, class T> struct StripKernel {
  static constexpr size_t lanes = Isa::vectorBytes / sizeof(T), panelWidth = lanes * Isa::panelVectors;

  static void multiply(const Strip<T>& strip) {
    Isa::run([&]() METALLOID_INLINE {
      if (strip.rows == stripRows) return across<stripRows>(strip, 0);
      if (strip.rows & 4) across<4>(strip, 0);
      if (strip.rows & 2) across<2>(strip, strip.rows & 4);
      if (strip.rows & 1) across<1>(strip, strip.rows & 6);
    });
  }

  // Copies `count` elements, and fills up their last vector with zeros.
  METALLOID_INLINE static void copyPadded(const T* from, T* to, size_t count) {
#pragma nounroll
    for (size_t done = 0; done < count; done += lanes) {
      const auto mask = __builtin_bit_cast(Mask, MaskBits((1U << std::min(count - done, lanes)) - 1));
      *reinterpret_cast<Unaligned*>(to + done) = __builtin_masked_load(mask, from + done, Vector(0));
    }
  }

private:
  using Vector [[clang::ext_vector_type(lanes)]] = T;
  using Unaligned [[gnu::aligned(sizeof(T))]] = Vector;
  using Mask [[clang::ext_vector_type(lanes)]] = bool;
  using MaskBits = std::conditional_t<(lanes > 8), uint16_t, uint8_t>;

  template <size_t Rows> METALLOID_INLINE static void across(const Strip<T>& strip, size_t row) {
    const T* panel = strip.right.first;
    for (size_t column = 0; column < strip.columns; column += panelWidth, panel += strip.right.panelStride)
      narrowestTile<Rows, Isa::panelVectors>(strip, panel, row, column);
  }

  template <size_t Rows, size_t Vectors>
  METALLOID_INLINE static void narrowestTile(const Strip<T>& strip, const T* panel, size_t row, size_t column) {
    if constexpr (Vectors > 1)
      if (strip.columns - column <= (Vectors - 1) * lanes)
        return narrowestTile<Rows, Vectors - 1>(strip, panel, row, column);
#pragma unroll
    for (size_t i = 0; i < Rows; ++i) __builtin_prefetch(&strip.result(row + i, column + Vectors * lanes - 1), 1);
    Vector sums[Rows][Vectors] = {};
    accumulate(sums, strip, strip.left.from(row, 0), panel);
    store(sums, strip, strip.result.from(row, column), strip.columns - column);
  }

  template <size_t Rows, size_t Vectors>
  METALLOID_INLINE static void accumulate(Vector (&sums)[Rows][Vectors], const Strip<T>& strip, View<const T> left,
                                          const T* right) {
    constexpr size_t line = 64 / sizeof(T);
    const size_t rightStride = strip.right.rowStride;
    const T* rows[Rows];
#pragma unroll
    for (size_t row = 0; row < Rows; ++row) {
      rows[row] = &left(row, 0);
      asm("" : "+r"(rows[row])); // Else the compiler gets each address from the last, in a chain that sets the pace.
    }
    size_t at = 0;
    const auto step = [&]() METALLOID_INLINE {
#pragma unroll
      for (size_t row = 0; row < Rows; ++row)
#pragma unroll
        for (size_t vector = 0; vector < Vectors; ++vector)
          sums[row][vector] += rows[row][at] * reinterpret_cast<const Unaligned*>(right)[vector];
      at += left.columnStride;
      right += rightStride;
      asm("" : "+r"(at));
    };
    size_t remaining = strip.depth;
    for (; remaining >= line; remaining -= line) {
#pragma unroll
      for (size_t row = 0; row < Rows; ++row) __builtin_prefetch(rows[row] + at + strip.lookAhead);
#pragma clang loop unroll_count(Rows == stripRows ? 4 : 1)
      for (size_t done = 0; done < line; ++done) step();
    }
#pragma nounroll
    for (; remaining > 0; --remaining) step();
  }

  template <size_t Rows, size_t Vectors>
  METALLOID_INLINE static void store(Vector (&sums)[Rows][Vectors], const Strip<T>& strip, View<T> result,
                                     size_t columns) {
    const T alpha = strip.alpha, beta = strip.beta;
    const size_t inLast = std::min(columns - (Vectors - 1) * lanes, lanes);
    Vector spilled[Rows][Vectors];
#pragma unroll
    for (size_t row = 0; row < Rows; ++row)
#pragma unroll
      for (size_t vector = 0; vector < Vectors; ++vector) {
        const Vector scaled = alpha * sums[row][vector];
        T* first = &result(row, 0) + vector * lanes;
        Unaligned* whole = reinterpret_cast<Unaligned*>(first);
        if (result.columnStride != 1) {
          spilled[row][vector] = scaled;
        } else if (vector + 1 < Vectors || inLast == lanes) {
          *whole = beta == 0 ? scaled : beta * *whole + scaled;
        } else {
          const auto mask = __builtin_bit_cast(Mask, MaskBits((1U << inLast) - 1));
          __builtin_masked_store(mask, beta == 0 ? scaled : beta * __builtin_masked_load(mask, first) + scaled, first);
        }
      }
    if (result.columnStride != 1)
      storeEach({reinterpret_cast<const T*>(spilled), Vectors * lanes, 1}, result, Rows,
                std::min(columns, Vectors * lanes), beta);
  }

  static void storeEach(View<const T> from, View<T> to, size_t rows, size_t columns, T beta) {
    Isa::run([&]() METALLOID_INLINE {
      for (size_t row = 0; row < rows; ++row)
#pragma clang loop vectorize(disable) unroll(disable)
        for (size_t column = 0; column < columns; ++column)
          to(row, column) = beta == 0 ? from(row, column) : beta * to(row, column) + from(row, column);
    });
  }
};

} // namespace metalloid::cpu
