#include "passes/lockstep/flatten_choices.hpp"

#include "passes/primitives.hpp"
#include "passes/tidy.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

constexpr unsigned longestArm = 4;

bool isShortArm(const BasicBlock* arm) {
  return arm->getSinglePredecessor() && arm->getSingleSuccessor() && arm->size() <= longestArm + 1 &&
         all_of(drop_end(*arm), [](const Instruction& each) {
           return !each.mayReadOrWriteMemory() && !isa<PHINode>(each) && isSafeToSpeculativelyExecute(&each);
         });
}

void flatten(BranchInst& branch) {
  BasicBlock *onTrue = branch.getSuccessor(0), *onFalse = branch.getSuccessor(1), *join = onTrue->getSingleSuccessor();
  if (!isShortArm(onTrue) || !isShortArm(onFalse) || onFalse->getSingleSuccessor() != join ||
      !join->hasNPredecessors(2))
    return;
  for (BasicBlock* arm : {onTrue, onFalse})
    for (Instruction& instruction : make_early_inc_range(drop_end(*arm))) {
      instruction.dropUBImplyingAttrsAndMetadata();
      instruction.moveBefore(branch.getIterator());
    }
  IRBuilder<> builder(&branch);
  for (PHINode& phi : make_early_inc_range(join->phis()))
    replaceAndErase(phi, builder.CreateSelect(branch.getCondition(), phi.getIncomingValueForBlock(onTrue),
                                              phi.getIncomingValueForBlock(onFalse)));
  ReplaceInstWithInst(&branch, BranchInst::Create(join));
}

} // namespace

void flattenChoices(Function& function) {
  for (BasicBlock& block : function)
    if (auto* branch = dyn_cast<BranchInst>(block.getTerminator()))
      if (branch->isConditional() && opOf(branch->getCondition()) != Op::Never) flatten(*branch);
  tidy(function);
}

} // namespace metalloid::passes
