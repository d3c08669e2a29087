#include "cpu/codegen/rows/spread_search.hpp"

#include "cpu/codegen/rows/carried_values.hpp"
#include "cpu/codegen/rows/spreading.hpp"
#include "passes/analysis/lane_count.hpp"

#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

// The loop's blocks in order, if every branch in it goes on or leaves.
SmallVector<BasicBlock*> chainOf(const Loop& loop) {
  SmallVector<BasicBlock*> chain;
  for (BasicBlock* block = loop.getHeader(); chain.empty() || block != loop.getHeader();) {
    auto inside = make_filter_range(successors(block), [&](const BasicBlock* next) { return loop.contains(next); });
    if (!isa<BranchInst>(block->getTerminator()) || !hasSingleElement(inside)) return {};
    chain.push_back(std::exchange(block, *inside.begin()));
  }
  return chain;
}

// For each block, the iteration in which it leaves the loop, or null if that depends on what is loaded.
SmallVector<Value*> limitsOf(SoleLoop& sole, ArrayRef<BasicBlock*> blocks) {
  ScalarEvolution& evolution = sole.evolution.scalars;
  SCEVExpander expander(evolution, "limit");
  Instruction* end = sole.loop->getLoopPreheader()->getTerminator();
  return SmallVector<Value*>(map_range(blocks, [&](const BasicBlock* block) -> Value* {
    const SCEV* limit = evolution.getExitCount(sole.loop, block);
    if (isa<SCEVCouldNotCompute>(limit) || !expander.isSafeToExpandAt(limit, end)) return nullptr;
    return expander.expandCodeFor(evolution.getTruncateOrZeroExtend(limit, Type::getInt64Ty(end->getContext())),
                                  nullptr, end);
  }));
}

// The ballot of the lanes from this one on.
Value* lanesFrom(IRBuilder<>& builder, Value* lane) {
  const unsigned lanes = laneCountOf(*builder.GetInsertBlock()->getParent());
  Value* shift = builder.CreateBinaryIntrinsic(Intrinsic::umin, lane, builder.getInt64(lanes));
  Value* all = builder.getInt64(maskTrailingOnes<uint64_t>(lanes));
  return builder.CreateTrunc(builder.CreateAnd(builder.CreateShl(all, shift), all), builder.getInt32Ty());
}

} // namespace

bool spreadSearch(Function& function) {
  SoleLoop sole(function);
  const auto carried = sole.loop ? carriedValuesOf(*sole.loop, sole.evolution.scalars) : std::nullopt;
  const auto chain = carried ? chainOf(*sole.loop) : SmallVector<BasicBlock*>();
  if (chain.empty() || !carried->totals.empty() || !carried->selections.empty()) return false;

  BasicBlock *preheader = sole.loop->getLoopPreheader(), *header = chain.front();
  const auto limits = limitsOf(sole, chain);
  IRBuilder<> builder(header, header->begin());
  PHINode* first = builder.CreatePHI(builder.getInt64Ty(), 2);
  builder.SetInsertPoint(header->getFirstInsertionPt());
  for (const Induction& induction : carried->inductions)
    replaceAndErase(*induction.phi,
                    Induction{nullptr, induction.at(builder, first), induction.step}.at(builder, createLane(builder)));

  BasicBlock* found = BasicBlock::Create(function.getContext(), "found", &function);
  BasicBlock* latch = BasicBlock::Create(function.getContext(), "stepped", &function, found);
  builder.SetInsertPoint(found);
  PHINode* leavers = builder.CreatePHI(builder.getInt32Ty(), 2);
  Value* last = builder.CreateAdd(builder.CreateTrunc(first, builder.getInt32Ty()), firstLaneIn(builder, leavers));
  builder.CreateAggregateRet(&last, 1);

  // A load follows the first lane's, so the step ends as soon as that lane has left.
  Value* left = builder.getInt32(0);
  for (auto [index, block] : enumerate(chain)) {
    auto* branch = cast<BranchInst>(block->getTerminator());
    BasicBlock* next = block == chain.back() ? latch : chain[index + 1];
    builder.SetInsertPoint(branch);
    if (branch->isConditional()) {
      Value* condition = builder.CreateFreeze(branch->getCondition());
      if (sole.loop->contains(branch->getSuccessor(0))) condition = builder.CreateNot(condition);
      left = builder.CreateOr(limits[index] ? lanesFrom(builder, builder.CreateSub(limits[index], first))
                                            : ballot(builder, condition),
                              left);
    }
    builder.CreateCondBr(builder.CreateIsNotNull(next == latch ? left : builder.CreateAnd(left, 1)), found, next);
    leavers->addIncoming(left, block);
    for (BasicBlock* exit : branch->successors())
      if (!sole.loop->contains(exit)) exit->removePredecessor(block);
    branch->eraseFromParent();
  }
  builder.SetInsertPoint(latch);
  first->addIncoming(builder.getInt64(0), preheader);
  first->addIncoming(builder.CreateAdd(first, builder.getInt64(laneCountOf(function))), latch);
  builder.CreateBr(header);
  return true;
}

} // namespace metalloid::cpu
