// A batch of matrix products. GPU kernels include this file too, and take a Product as their parameter.
#pragma once

#include <cstdint>

namespace metalloid::engine {

enum class Element : uint32_t { Half, BFloat, Float, Double };

constexpr uint64_t sizeOf(Element type) { return type == Element::Double ? 8 : type == Element::Float ? 4 : 2; }

// Strides count elements. The row stride or the column stride is 1.
struct Operand {
  uint64_t address = 0;
  uint64_t rowStride = 0;
  uint64_t columnStride = 0;
  uint64_t matrixStride = 0;

  constexpr Operand transposed() const { return {address, columnStride, rowStride, matrixStride}; }
  constexpr bool isRowMajor() const { return columnStride == 1; }

  // What BLAS calls the leading dimension. It must span a line even where there is just one.
  constexpr uint64_t leading(uint64_t rows, uint64_t columns) const {
    const uint64_t stride = isRowMajor() ? rowStride : columnStride, line = isRowMajor() ? columns : rows;
    return stride > line ? stride : line;
  }
};

// result = alpha * left * right + beta * result, summed in float, or in double for doubles. Only `inner` may be 0. The
// result is not read if beta is 0. As the runtime hands it to an engine, the result is row-major.
struct Product {
  Element type = Element::Float;
  uint64_t rows = 0, columns = 0, inner = 0, matrices = 0;
  Operand left, right, result;
  double alpha = 1, beta = 0;

  // The same work, with the roles of left and right exchanged.
  constexpr Product transposed() const {
    return {type,  columns, rows, inner, matrices, right.transposed(), left.transposed(), result.transposed(),
            alpha, beta};
  }

  // One product of the batch.
  constexpr Product matrix(uint64_t index) const {
    Product one = *this;
    one.matrices = 1;
    one.left.address += index * left.matrixStride * sizeOf(type);
    one.right.address += index * right.matrixStride * sizeOf(type);
    one.result.address += index * result.matrixStride * sizeOf(type);
    return one;
  }

  // The multiplications in one product.
  constexpr double volume() const { return double(rows) * double(columns) * double(inner); }

  // Whether BLAS can describe it, with its 32-bit integers.
  constexpr bool suitsBlas() const {
    return inner > 0 && (rows | columns | inner | matrices | left.leading(rows, inner) | right.leading(inner, columns) |
                         result.leading(rows, columns)) <= INT32_MAX;
  }
};

} // namespace metalloid::engine
