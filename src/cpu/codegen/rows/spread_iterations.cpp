#include "cpu/codegen/rows/spread_iterations.hpp"

#include "cpu/codegen/rows/carried_values.hpp"
#include "cpu/codegen/rows/spreading.hpp"
#include "cpu/codegen/widen.hpp"
#include "passes/analysis/lane_count.hpp"
#include "passes/lockstep/expand_simd.hpp"

#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

using ir::Reduction;

// A Shuffle of any number.
Value* fromLane(IRBuilder<>& builder, Value* value, Value* lane) {
  const unsigned bits = value->getType()->getPrimitiveSizeInBits();
  Value* whole = builder.CreateBitCast(value, builder.getIntNTy(bits));
  const auto move = [&](Value* low) {
    return builder.CreateZExtOrTrunc(createShuffle(builder, builder.CreateZExtOrTrunc(low, builder.getInt32Ty()), lane),
                                     whole->getType());
  };
  Value* result = move(whole);
  for (unsigned shift = 32; shift < bits; shift += 32)
    result = builder.CreateOr(result, builder.CreateShl(move(builder.CreateLShr(whole, shift)), shift));
  return builder.CreateBitCast(result, value->getType());
}

Value* reduce(IRBuilder<>& builder, Reduction reduction, Value* value) {
  if (value->getType()->getPrimitiveSizeInBits() == 32)
    return createOp(builder, Op::Reduce, value->getType(),
                    {value, builder.getInt32(uint32_t(reduction)), builder.getInt32(ir::simdWidth)});
  for (unsigned distance = laneCountOf(*builder.GetInsertBlock()->getParent()) / 2; distance > 0; distance /= 2)
    value =
        combine(builder, reduction, value, fromLane(builder, value, builder.CreateXor(createLane(builder), distance)));
  return fromLane(builder, value, builder.getInt32(0));
}

Reduction extremeOf(CmpInst::Predicate comparison) {
  using enum CmpInst::Predicate;
  const bool isMost = is_contained({FCMP_OGT, ICMP_SGT, ICMP_UGT}, CmpInst::getStrictPredicate(comparison));
  if (CmpInst::isUnsigned(comparison)) return isMost ? Reduction::UMax : Reduction::UMin;
  return isMost ? Reduction::Max : Reduction::Min;
}

class Spreader {
public:
  Spreader(SoleLoop& sole, CarriedValues carried)
      : sole_(sole), loop_(*sole.loop), carried_(std::move(carried)), function_(*loop_.getHeader()->getParent()),
        expander_(sole.evolution.scalars, "last"), builder_(loop_.getLoopPreheader()->getTerminator()) {}

  bool run(bool separatesWholeSteps) {
    ScalarEvolution& evolution = sole_.evolution.scalars;
    const SCEV* trips = evolution.getBackedgeTakenCount(&loop_);
    if (isa<SCEVCouldNotCompute>(trips) || !findResults() || !prepareAccesses()) return false;
    count_ = builder_.CreateAdd(builder_.CreateZExtOrTrunc(expand(trips), builder_.getInt32Ty()), builder_.getInt32(1));
    for (auto [instruction, last] : computed_) results_[instruction] = expand(last);

    BasicBlock *preheader = loop_.getLoopPreheader(), *exit = loop_.getExitBlock();
    for (const Total& total : carried_.totals) states_[total.phi] = identityOf(total.reduction, total.phi->getType());
    for (const Selection& selection : carried_.selections) {
      for (PHINode* phi : selection.phis) states_[phi] = startOf(phi);
      states_[&selection] = builder_.getInt32(0);
    }
    states_[&loop_] = builder_.getInt32(0);
    Instruction* old = preheader->getTerminator();
    builder_.SetInsertPoint(preheader);
    old->eraseFromParent();
    if (separatesWholeSteps) createSteps(/*areWhole=*/true);
    createSteps(/*areWhole=*/false);

    for (const Total& total : carried_.totals)
      results_[nextOf(total.phi)] =
          combine(builder_, total.reduction, startOf(total.phi), reduce(builder_, total.reduction, states_[total.phi]));
    for (const Selection& selection : carried_.selections) finish(selection);
    for (PHINode& phi : exit->phis())
      phi.addIncoming(phi.getIncomingValueForBlock(loop_.getLoopLatch()), builder_.GetInsertBlock());
    builder_.CreateBr(exit);
    for (auto [instruction, result] : results_)
      instruction->replaceUsesWithIf(result,
                                     [&](const Use& use) { return !loop_.contains(cast<Instruction>(use.getUser())); });
    return true;
  }

private:
  Value* startOf(const PHINode* phi) const {
    return phi->getIncomingValue(phi->getIncomingBlock(0) == loop_.getLoopLatch());
  }
  Value* nextOf(const PHINode* phi) const { return phi->getIncomingValueForBlock(loop_.getLoopLatch()); }
  Value* expand(const SCEV* value) { return expander_.expandCodeFor(value, nullptr, builder_.GetInsertPoint()); }
  BasicBlock* addBlock(const char* name) {
    return BasicBlock::Create(function_.getContext(), name, &function_, loop_.getHeader());
  }

  // Whether all that is used after the loop is the end of a total or a selection, or follows from the count.
  bool findResults() {
    ScalarEvolution& evolution = sole_.evolution.scalars;
    SmallPtrSet<const Value*, 8> ends;
    for (const Total& total : carried_.totals) ends.insert(nextOf(total.phi));
    for (const Selection& selection : carried_.selections)
      for (const PHINode* phi : selection.phis) ends.insert(nextOf(phi));
    return all_of(findDefsUsedOutsideOfLoop(&loop_), [&](Instruction* result) {
      if (ends.contains(result)) return true;
      if (!evolution.isSCEVable(result->getType())) return false;
      const SCEV* last = computed_.emplace_back(result, evolution.getSCEVAtScope(result, nullptr)).second;
      return evolution.isLoopInvariant(last, &loop_) && expander_.isSafeToExpand(last);
    });
  }

  bool prepareAccesses() {
    for (BasicBlock* block : loop_.blocks())
      for (Instruction& instruction : *block) {
        if (isa<StoreInst>(instruction) &&
            sole_.evolution.scalars.isLoopInvariant(sole_.evolution.scalars.getSCEV(instruction.getOperand(1)), &loop_))
          return false;
        // The first lane must make the load for the others to follow it.
        if (!sole_.tree.dominates(block, loop_.getLoopLatch())) instruction.setMetadata(unmaskedTag, nullptr);
      }
    return true;
  }

  // A loop in which each lane takes the next iteration, for as long as there is one for all of them, or for any.
  void createSteps(bool areWhole) {
    BasicBlock *before = builder_.GetInsertBlock(), *test = addBlock("steps"), *step = addBlock("step");
    builder_.CreateBr(test);
    builder_.SetInsertPoint(test);
    for (auto& [owner, state] : states_) {
      PHINode* phi = builder_.CreatePHI(state->getType(), 2);
      phi->addIncoming(std::exchange(state, phi), before);
    }
    Value *first = states_[&loop_], *lanes = builder_.getInt32(laneCountOf(function_));
    Value* left = builder_.CreateSub(count_, first);
    Value* goesOn = builder_.CreateICmpSGE(left, areWhole ? lanes : builder_.getInt32(1));

    builder_.SetInsertPoint(step);
    Value* lane = createLane(builder_);
    auto [body, next] = copyBody(first, lane);
    BasicBlock *bodyEnd = builder_.GetInsertBlock(), *join = addBlock("stepped"), *after = addBlock("afterSteps");
    builder_.CreateBr(join);
    builder_.SetInsertPoint(step);
    areWhole ? builder_.CreateBr(body) : builder_.CreateCondBr(builder_.CreateICmpSLT(lane, left), body, join);

    builder_.SetInsertPoint(join);
    for (const Total& total : carried_.totals)
      if (auto* sum = dyn_cast<BinaryOperator>(next[total.phi]);
          sum && areWhole && sum->getOpcode() == Instruction::Add && states_[total.phi]->hasOneUse() &&
          is_contained(sum->operands(), states_[total.phi]))
        sum->setMetadata(sumsLanesTag, MDNode::get(sum->getContext(), {}));
    if (!areWhole)
      for (auto& [owner, value] : next) {
        PHINode* merged = builder_.CreatePHI(value->getType(), 2);
        merged->addIncoming(std::exchange(value, merged), bodyEnd);
        merged->addIncoming(states_[owner], step);
      }
    next[&loop_] = builder_.CreateAdd(first, lanes, "", true, true);
    for (auto [owner, state] : states_) cast<PHINode>(state)->addIncoming(next[owner], join);
    builder_.CreateBr(test);
    BranchInst::Create(step, after, goesOn, test);
    builder_.SetInsertPoint(after);
  }

  // What the steps carry: a total's or a selection's phi its value, a selection the last iteration that replaced the
  // values counted from 1, and the loop the first lane's iteration.
  using States = SmallMapVector<const void*, Value*, 8>;

  // Returns its first block and the next states, and leaves the builder at its end.
  std::pair<BasicBlock*, States> copyBody(Value* first, Value* lane) {
    ValueToValueMapTy copies;
    SmallVector<BasicBlock*> blocks;
    for (BasicBlock& block : function_)
      if (loop_.contains(&block)) copies[&block] = blocks.emplace_back(CloneBasicBlock(&block, copies));
    for (BasicBlock* block : blocks) block->insertInto(&function_, loop_.getHeader());
    const auto replace = [&](PHINode* phi, Value* value) {
      auto* copy = cast<PHINode>(copies[phi]);
      copies[phi] = value;
      copy->eraseFromParent();
    };
    for (const Induction& induction : carried_.inductions)
      replace(induction.phi, Induction{nullptr, induction.at(builder_, first), induction.step}.at(builder_, lane));
    for (PHINode& phi : loop_.getHeader()->phis())
      if (Value* state = states_.lookup(&phi)) replace(&phi, state);
    auto* latch = cast<BasicBlock>(copies[loop_.getLoopLatch()]);
    latch->getTerminator()->eraseFromParent();
    remapInstructionsInBlocks(blocks, copies);
    const auto copyOf = [&](Value* value) { return copies.count(value) ? static_cast<Value*>(copies[value]) : value; };

    builder_.SetInsertPoint(latch);
    States next;
    for (PHINode& phi : loop_.getHeader()->phis())
      if (states_.contains(&phi)) next[&phi] = copyOf(nextOf(&phi));
    // A lane's share of a total may overflow where the total does not.
    for (BasicBlock* block : blocks)
      for (Instruction& instruction : *block)
        if (isa<BinaryOperator>(instruction)) instruction.dropPoisonGeneratingFlags();
    for (const Selection& selection : carried_.selections) {
      Value *now = builder_.CreateAdd(builder_.CreateAdd(first, builder_.getInt32(1)), lane),
            *before = states_[&selection];
      if (!selection.replacesOnTrue) std::swap(now, before);
      next[&selection] = builder_.CreateSelect(copyOf(selection.condition), now, before);
    }
    return {cast<BasicBlock>(copies[loop_.getHeader()]), next};
  }

  // Of the lanes with the best key, one comes first or last in the order of the iterations.
  void finish(const Selection& selection) {
    Value *time = states_[&selection], *isBest = builder_.getTrue();
    if (selection.key) {
      Value *key = states_[selection.key], *best = reduce(builder_, extremeOf(selection.comparison), key);
      const bool isInteger = key->getType()->isIntegerTy();
      // Equal keys can be told apart only if they are zeros.
      if (selection.phis.size() == 1 && (isInteger || cast<Instruction>(selection.condition)->hasNoSignedZeros()))
        return void(results_[nextOf(selection.key)] = best);
      isBest = builder_.CreateCmp(isInteger ? CmpInst::ICMP_EQ : CmpInst::FCMP_UEQ, key, best);
    }
    const Reduction order =
        selection.key && CmpInst::isStrictPredicate(selection.comparison) ? Reduction::UMin : Reduction::UMax;
    Value* chosen = reduce(builder_, order, builder_.CreateSelect(isBest, time, identityOf(order, time->getType())));
    Value* lane =
        firstLaneIn(builder_, ballot(builder_, builder_.CreateAnd(isBest, builder_.CreateICmpEQ(time, chosen))));
    for (PHINode* phi : selection.phis) results_[nextOf(phi)] = fromLane(builder_, states_[phi], lane);
  }

  SoleLoop& sole_;
  Loop& loop_;
  CarriedValues carried_;
  Function& function_;
  SCEVExpander expander_;
  IRBuilder<> builder_;
  Value* count_ = nullptr;
  States states_;
  SmallVector<std::pair<Instruction*, const SCEV*>> computed_;
  SmallMapVector<Value*, Value*, 4> results_;
};

} // namespace

bool spreadIterations(Function& function, bool separatesWholeSteps) {
  SoleLoop sole(function);
  if (!sole.loop || sole.loop->getExitingBlock() != sole.loop->getLoopLatch() || !sole.loop->getExitBlock())
    return false;
  auto carried = carriedValuesOf(*sole.loop, sole.evolution.scalars);
  return carried && Spreader(sole, std::move(*carried)).run(separatesWholeSteps);
}

} // namespace metalloid::cpu
