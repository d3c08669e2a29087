// What the two ways of spreading a loop over the lanes share.
#pragma once

#include "passes/analysis/evolution.hpp"
#include "passes/primitives.hpp"

#include <llvm/Transforms/Utils/LoopUtils.h>

namespace metalloid::cpu {

// The function's only loop, if the optimiser has left it.
struct SoleLoop {
  explicit SoleLoop(llvm::Function& function) : tree(function), loops(tree), evolution(function, tree, loops) {
    if (loops.getLoopsInPreorder().size() != 1 || !(*loops.begin())->getLoopLatch()) return;
    loop = *loops.begin();
    if (!loop->getLoopPreheader()) InsertPreheaderForLoop(loop, &tree, &loops, nullptr, false);
  }

  llvm::DominatorTree tree;
  llvm::LoopInfo loops;
  passes::Evolution evolution;
  llvm::Loop* loop = nullptr;
};

inline llvm::Value* createLane(llvm::IRBuilder<>& builder) {
  return passes::createOp(builder, passes::Op::Lane, builder.getInt32Ty());
}

inline llvm::Value* ballot(llvm::IRBuilder<>& builder, llvm::Value* vote) {
  return passes::createOp(builder, passes::Op::Ballot, builder.getInt32Ty(), vote);
}

inline llvm::Value* firstLaneIn(llvm::IRBuilder<>& builder, llvm::Value* ballot) {
  return builder.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, ballot, builder.getFalse());
}

} // namespace metalloid::cpu
