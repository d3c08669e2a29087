// Products of SIMD-group matrices.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace metalloid::cuda {

// A Metal matrix lies in the lanes as the tensor cores want it once the bits of the lane index are permuted. A kernel
// that uses them therefore numbers its lanes that way throughout.
enum class LaneOrder { Plain, TensorCore };

llvm::Value* toHardwareLane(llvm::IRBuilder<>& builder, llvm::Value* lane, LaneOrder order);
llvm::Value* fromHardwareLane(llvm::IRBuilder<>& builder, llvm::Value* lane, LaneOrder order);

// Replaces each MatrixMultiply: with tensor-core instructions if they take its factors as they are, else with Shuffle
// ops and float arithmetic.
LaneOrder lowerMatrixProducts(llvm::Function& function, unsigned architecture);

} // namespace metalloid::cuda
