#pragma once

#include <llvm/IR/Instructions.h>

namespace metalloid::cuda {

// `block` has gained a way round it, which rejoins at its successor from `other`. Gives each of its values that is used
// later a phi there, with what `otherwise` returns for the other way.
inline void mergeWithAlternative(llvm::BasicBlock& block, llvm::BasicBlock& other,
                                 llvm::function_ref<llvm::Value*(llvm::Instruction&)> otherwise) {
  for (llvm::Instruction& value : block) {
    if (!value.isUsedOutsideOfBlock(&block)) continue;
    auto* merged = llvm::PHINode::Create(value.getType(), 2, value.getName(), block.getSingleSuccessor()->begin());
    value.replaceUsesOutsideBlock(merged, &block);
    merged->addIncoming(&value, &block);
    merged->addIncoming(otherwise(value), &other);
  }
}

} // namespace metalloid::cuda
