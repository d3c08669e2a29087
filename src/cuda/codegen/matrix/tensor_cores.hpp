// The tensor cores' instruction: 16 rows by 8 columns, over one or two steps of 8.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace metalloid::cuda {

// A lane's part of an 8x8 matrix is a pair: a vector of two halves, bfloats or floats.
using Pairs = llvm::SmallVector<llvm::Value*, 4>;
using Sums = std::array<llvm::Value*, 4>; // floats: two of the upper 8 rows, and two of the lower

llvm::Value* createPair(llvm::IRBuilderBase& builder, llvm::Value* first, llvm::Value* second);

// One of the `ldmatrix` instructions.
llvm::Value* createMatrixLoad(llvm::IRBuilderBase& builder, llvm::Intrinsic::ID instruction, llvm::Value* rows);

struct TensorProduct {
  Pairs left;                    // for each step, the upper matrix and then the lower
  Pairs right;                   // for each step
  bool isRightTransposed = true; // as the hardware wants it
  bool mayRound = false;         // the factors to 11 significant bits
};

// Adds the product to the sums. Factors that the hardware does not take are split into pieces that it does.
Sums multiplyOnTensorCores(llvm::IRBuilderBase& builder, const TensorProduct& product, const Sums& sums);

} // namespace metalloid::cuda
