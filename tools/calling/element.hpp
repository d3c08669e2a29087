#pragma once

#include "calling/scalar.hpp"

#include <Metal/Metal.hpp>

#include <span>
#include <vector>

namespace metalloid::calling {

// What a parameter points or refers to: a scalar, a vector, a matrix of columns, or something opaque.
struct Element {
  Element(MTL::DataType type, std::string declaredName, size_t declaredSize);

  bool isOpaque() const { return scalar.kind == Scalar::Opaque; }
  size_t numbers() const { return rows * columns; }

  // Where the nth number of an array of these lies. A column of three has the room of four, unless it is packed.
  size_t offsetOf(size_t n) const { return n / rows * (size / columns) + n % rows * scalar.size; }

  // Whole elements from their numbers, a column at a time.
  std::vector<std::byte> pack(std::span<const Number> values) const;

  std::string name; // as the source spells it
  size_t size;
  Scalar scalar;
  size_t rows = 1, columns = 1;
};

} // namespace metalloid::calling
