#include "check/instrument/choices.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace metalloid::check {
namespace {

constexpr size_t maxBlocks = 16;

// The blocks from the branch up to `join`. None if they loop, have another way in, or change memory.
SmallVector<BasicBlock*> armsOf(BasicBlock* start, BasicBlock* join, const DominatorTree& tree, const LoopInfo& loops) {
  SmallSetVector<BasicBlock*, maxBlocks> blocks;
  blocks.insert(start);
  for (size_t index = 0; index < blocks.size(); ++index)
    for (BasicBlock* next : successors(blocks[index])) {
      if (next == join) continue;
      if (blocks.size() > maxBlocks || loops.isLoopHeader(next) || !tree.dominates(start, next) ||
          any_of(*next, [](const Instruction& each) { return each.mayWriteToMemory(); }))
        return {};
      blocks.insert(next);
    }
  return to_vector(blocks);
}

} // namespace

SmallPtrSet<Instruction*, 8> exposeChoices(Function& function) {
  const DominatorTree tree(function);
  const PostDominatorTree joins(function);
  const LoopInfo loops(tree);
  SmallPtrSet<Instruction*, 8> choices;
  for (BasicBlock& block : function) {
    auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    BasicBlock* join = joins.getNode(&block)->getIDom()->getBlock();
    if (!branch || branch->isUnconditional() || !join || loops.getLoopFor(join) != loops.getLoopFor(&block)) continue;
    const SmallVector<BasicBlock*> arms = armsOf(&block, join, tree, loops);
    if (arms.empty()) continue;
    choices.insert(branch);
    for (PHINode& phi : join->phis())
      for (BasicBlock* from : arms)
        if (const int index = phi.getBasicBlockIndex(from); index >= 0) {
          Value* value = phi.getIncomingValue(index);
          phi.setIncomingValueForBlock(
              from, SelectInst::Create(branch->getCondition(), value, value, "", from->getTerminator()->getIterator()));
        }
  }
  return choices;
}

} // namespace metalloid::check
