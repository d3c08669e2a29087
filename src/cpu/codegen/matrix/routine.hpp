// The routine that multiplies tiles. Every product calls it, since many of them written out overflow the instruction
// cache.
#pragma once

#include "cpu/codegen/target.hpp"

#include <llvm/IR/IRBuilder.h>

namespace metalloid::cpu {

// A tile is an 8x8 matrix of floats in memory, row after row.
constexpr unsigned tileSide = 8;

unsigned mostProductsAtOnce(const Target& target);

// Adds `left` times each of `rights` to the same one of `sums`. Several at once share the work of spreading `left`'s
// elements over registers.
void createTileProducts(llvm::IRBuilderBase& builder, const Target& target, llvm::Value* left,
                        llvm::ArrayRef<llvm::Value*> rights, llvm::ArrayRef<llvm::Value*> sums);

} // namespace metalloid::cpu
