#include "check/instrument/choices.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

namespace metalloid::check {
namespace {

constexpr size_t maxBlocks = 128;

// Whether the blocks from the branch up to `join` leave memory as it is, and neither leave nor repeat its loop.
bool onlyComputes(BasicBlock* start, BasicBlock* join, const LoopInfo& loops) {
  const Loop* loop = loops.getLoopFor(start);
  if (loops.getLoopFor(join) != loop) return false;
  SmallSetVector<BasicBlock*, 16> blocks;
  blocks.insert(start);
  for (size_t index = 0; index < blocks.size(); ++index)
    for (BasicBlock* next : successors(blocks[index])) {
      if (next == join) continue;
      if (blocks.size() > maxBlocks || (loop && (next == loop->getHeader() || !loop->contains(next)))) return false;
      if (blocks.insert(next) && any_of(*next, [](const Instruction& each) { return each.mayWriteToMemory(); }))
        return false;
    }
  return true;
}

// A bool in `join` that depends on the branch's condition if the thread came by the branch, which in `a || b` the
// second need not have.
Value* conditionAt(BasicBlock* join, Instruction& branch) {
  IRBuilder<> builder(&branch);
  SSAUpdater condition;
  condition.Initialize(builder.getInt1Ty(), "");
  condition.AddAvailableValue(&join->getParent()->getEntryBlock(), builder.getFalse());
  condition.AddAvailableValue(join, builder.getFalse());
  condition.AddAvailableValue(branch.getParent(), builder.CreateIsNotNull(branch.getOperand(0)));
  return condition.GetValueInMiddleOfBlock(join);
}

struct Choice {
  Instruction* branch;
  BasicBlock* join;
  SmallVector<PHINode*> values;
};

} // namespace

SmallPtrSet<Instruction*, 8> exposeChoices(Function& function) {
  const PostDominatorTree joins(function);
  const LoopInfo loops{DominatorTree(function)};
  SmallVector<Choice> choices;
  for (BasicBlock& block : function) {
    BasicBlock* join = joins.getNode(&block)->getIDom()->getBlock();
    if (succ_size(&block) > 1 && join && onlyComputes(&block, join, loops))
      choices.push_back({block.getTerminator(), join, to_vector(make_pointer_range(join->phis()))});
  }

  SmallPtrSet<Instruction*, 8> branches;
  for (const auto& [branch, join, values] : choices) {
    branches.insert(branch);
    Value* condition = conditionAt(join, *branch);
    for (PHINode* value : values) {
      auto* dependent = SelectInst::Create(condition, value, value, "", join->getFirstInsertionPt());
      value->replaceUsesWithIf(dependent, [&](const Use& use) { return use.getUser() != dependent; });
    }
  }
  return branches;
}

} // namespace metalloid::check
