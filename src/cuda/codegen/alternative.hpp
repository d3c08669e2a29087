// Two ways through a stretch of code.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace metalloid::cuda {

// `block` has gained a way round it, which rejoins at its successor from `other`. Gives each of its values that is used
// later a phi there, with what `otherwise` returns for the other way.
void mergeWithAlternative(llvm::BasicBlock& block, llvm::BasicBlock& other,
                          llvm::function_ref<llvm::Value*(llvm::Instruction&)> otherwise);

// Gives a stretch of one block a copy, which runs in its place when the test holds. That is expected to be usual.
void addLikelyCopy(llvm::Instruction& first, llvm::Instruction& last,
                   llvm::function_ref<llvm::Value*(llvm::IRBuilderBase&)> test, llvm::ValueToValueMapTy& copies);

// Moves what is behind `value` in front of `start`, unless some of it may not move.
bool hoist(llvm::Value* value, llvm::Instruction& start, llvm::function_ref<bool(llvm::Instruction&)> mayMove);

} // namespace metalloid::cuda
