// Products of SIMD-group matrices. All call one routine, since a tile of them written out overflows the instruction
// cache. The factors go through memory, where a load spreads an element over the lanes for free.
#pragma once

#include "cpu/codegen/target.hpp"

#include <llvm/IR/IRBuilder.h>

namespace metalloid::cpu {

// The operands are those of a MatrixMultiply, each 32 lanes wide, and the result is a pair of such vectors. To the
// optimiser it is a pure function of those.
llvm::Value* createMatrixProduct(llvm::IRBuilder<>& builder, llvm::ArrayRef<llvm::Value*> elements);

// Comes after the optimiser.
void expandMatrixProducts(llvm::Function& function, const Target& target);

} // namespace metalloid::cpu
