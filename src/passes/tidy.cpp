#include "passes/tidy.hpp"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace metalloid::passes {

void tidy(Function& function) {
  for (bool changed = true; changed;) {
    changed = EliminateUnreachableBlocks(function);
    for (BasicBlock& block : function) {
      changed |= SimplifyInstructionsInBlock(&block);
      changed |= ConstantFoldTerminator(&block, /*DeleteDeadConditions=*/true);
    }
    changed |= EliminateUnreachableBlocks(function);
    for (BasicBlock& block : make_early_inc_range(function))
      if (block.getPrevNode() && block.getSinglePredecessor() == block.getPrevNode()) MergeBlockIntoPredecessor(&block);
  }
}

} // namespace metalloid::passes
