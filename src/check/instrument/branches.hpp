// Control flow around the code that a builder emits. Each leaves the builder where the arms meet.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace metalloid::check {

using Results = llvm::SmallVector<llvm::Value*, 4>;
using Arm = llvm::function_ref<Results()>;

// Builds `if (condition) body()`, and returns the body's values, which are 0 where it did not run.
Results when(llvm::IRBuilder<>& builder, llvm::Value* condition, Arm body);

// Builds `if (isRare) rare() else usual()`, and merges their values.
Results choose(llvm::IRBuilder<>& builder, llvm::Value* isRare, Arm rare, Arm usual);

} // namespace metalloid::check
