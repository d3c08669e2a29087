// The innermost loops of a product, written once for every width of vector.
#pragma once

#include "cpu/matmul/blocks.hpp"

// Code takes on the instruction set of the `run` that it is inlined into.
#define METALLOID_INLINE __attribute__((always_inline))

namespace metalloid::cpu {

// A panel is as many vectors across as leave registers for the sums of a whole strip.
struct Sse2 {
  static constexpr size_t vectorBytes = 16, panelVectors = 2;
  template <class Code> [[gnu::noinline]] static void run(Code code) { code(); }
};

struct Avx2 {
  static constexpr size_t vectorBytes = 32, panelVectors = 2;
  template <class Code> [[gnu::noinline, gnu::target("avx2,fma,f16c")]] static void run(Code code) { code(); }
};

struct Avx512 {
  static constexpr size_t vectorBytes = 64, panelVectors = 4;
  template <class Code> [[gnu::noinline, gnu::target("avx512bw,avx512vl")]] static void run(Code code) { code(); }
};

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

private:
  using Vector [[gnu::vector_size(Isa::vectorBytes)]] = T;
  using Unaligned [[gnu::aligned(sizeof(T))]] = Vector;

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
    Vector sums[Rows][Vectors] = {};
    accumulate(sums, strip, strip.left.from(row, 0), panel);
    store(sums, strip, strip.result.from(row, column), strip.columns - column);
  }

  template <size_t Rows, size_t Vectors>
  METALLOID_INLINE static void accumulate(Vector (&sums)[Rows][Vectors], const Strip<T>& strip, View<const T> left,
                                          const T* right) {
    constexpr size_t line = 64 / sizeof(T);
    const size_t rightStride = strip.right.rowStride;
    const auto step = [&]() METALLOID_INLINE {
#pragma unroll
      for (size_t row = 0; row < Rows; ++row)
#pragma unroll
        for (size_t vector = 0; vector < Vectors; ++vector)
          sums[row][vector] += left(row, 0) * reinterpret_cast<const Unaligned*>(right)[vector];
      left.first += left.columnStride;
      right += rightStride;
    };
    for (size_t remaining = strip.depth; remaining > 0;) {
#pragma unroll
      for (size_t row = 0; row < Rows; ++row) __builtin_prefetch(&left(row, 0) + strip.lookAhead);
      const size_t steps = std::min(remaining, line);
      remaining -= steps;
#pragma clang loop unroll_count(Rows == stripRows ? 4 : 1)
      for (size_t done = 0; done < steps; ++done) step();
    }
  }

  template <size_t Rows, size_t Vectors>
  METALLOID_INLINE static void store(Vector (&sums)[Rows][Vectors], const Strip<T>& strip, View<T> result,
                                     size_t columns) {
    const T alpha = strip.alpha, beta = strip.beta;
    const bool isWhole = columns >= Vectors * lanes && result.columnStride == 1;
    Vector spilled[Rows][Vectors];
#pragma unroll
    for (size_t row = 0; row < Rows; ++row)
#pragma unroll
      for (size_t vector = 0; vector < Vectors; ++vector) {
        const Vector scaled = alpha * sums[row][vector];
        Unaligned* to = reinterpret_cast<Unaligned*>(&result(row, 0)) + vector;
        if (!isWhole)
          spilled[row][vector] = scaled;
        else if (beta == 0)
          *to = scaled;
        else
          *to = beta * *to + scaled;
      }
    if (!isWhole)
      storeEach({reinterpret_cast<const T*>(spilled), Vectors * lanes, 1}, result, Rows,
                std::min(columns, Vectors * lanes), beta);
  }

  static void storeEach(View<const T> from, View<T> to, size_t rows, size_t columns, T beta) {
    Isa::run([&]() METALLOID_INLINE {
      for (size_t row = 0; row < rows; ++row)
#pragma clang loop vectorize(disable)
        for (size_t column = 0; column < columns; ++column)
          to(row, column) = beta == 0 ? from(row, column) : beta * to(row, column) + from(row, column);
    });
  }
};

} // namespace metalloid::cpu
