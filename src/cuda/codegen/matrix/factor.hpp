// A factor of a matrix product, traced back to the values that hold its elements.
#pragma once

#include "ir/intrinsics.hpp"
#include "passes/fragment_products.hpp"

namespace metalloid::cuda {

using passes::Cell;

// A scalar, or one component of a vector.
struct Element {
  llvm::Value* holder = nullptr;
  unsigned index = 0;

  // Looks through widening, and through vectors that only pass the element on.
  static Element behind(llvm::Value* value, unsigned index = 0);

  // `type` must hold it exactly.
  llvm::Value* build(llvm::IRBuilderBase& builder, llvm::Type* type) const;

  auto operator<=>(const Element&) const = default;
};

// A lane's two elements of an 8x8 matrix, or its eight of a fragment.
struct Factor {
  struct Place {
    unsigned lane, element;
  };

  llvm::SmallVector<Element, 8> elements;

  Place placeOf(Cell cell) const;
  // Half, bfloat or float. The product may have declared it.
  llvm::Type* narrowestType(ir::MatrixInput declared) const;

  bool operator==(const Factor&) const = default;
};

} // namespace metalloid::cuda
