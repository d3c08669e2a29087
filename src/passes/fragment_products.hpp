// Products of 16x16 fragments, for an engine that has only those of 8x8 matrices.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace metalloid::passes {

struct Cell {
  unsigned row, column;
};

// Where in a fragment this element of this lane is.
Cell fragmentCell(unsigned lane, unsigned element);

// Gives each lane the cell that it wants of the fragment, whose elements have 32 bits. Each bit of the cell's row and
// column must be constant, or a bit of the lane's index.
llvm::Value* gatherFromFragment(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> elements,
                                llvm::function_ref<Cell(unsigned lane)> wanted);

// Replaces each FragmentMultiply with eight of MatrixMultiply, and Shuffles. It comes before `linearize`, and after
// unrolling, so that the products of a tile share their shuffles.
void expandFragmentProducts(llvm::Function& function);

} // namespace metalloid::passes
