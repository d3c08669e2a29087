#include "cpu/codegen/sliced_loops.hpp"

#include "cpu/codegen/addresses.hpp"
#include "cpu/codegen/slices.hpp"
#include "cpu/codegen/widen_routine.hpp"
#include "passes/analysis/convergence.hpp"
#include "passes/analysis/lane_count.hpp"
#include "passes/analysis/lane_pattern.hpp"
#include "passes/analysis/loop_weight.hpp"
#include "support/error.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

constexpr unsigned lightestLoop = 200;
// These bound the time to compile.
constexpr unsigned maxLoops = 4, maxDepth = 32;

bool isNumber(const Value* value) {
  return value->getType()->isFloatingPointTy() ||
         (value->getType()->isIntegerTy() && !value->getType()->isIntegerTy(1));
}

bool onlyReads(Instruction& instruction) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
    // The routine takes whatever pointer it is handed for a buffer.
    return load->isSimple() &&
           isa<Argument, GlobalVariable>(getUnderlyingObject(load->getPointerOperand(), /*MaxLookup=*/0));
  }
  return !instruction.mayReadOrWriteMemory() && (!isa<CallInst>(instruction) || isa<IntrinsicInst>(instruction));
}

class Slicer {
public:
  Slicer(Function& function, const Target& target)
      : target_(target), structure_(function), uniformity_(structure_),
        patterns_(uniformity_, function.getDataLayout()), builder_(function.getContext()) {}

  // Returns whether it found a loop.
  bool run() {
    const Convergence convergence(structure_, uniformity_);
    for (Loop* loop : structure_.loops().getLoopsInPreorder())
      if (loop->isInnermost() && weightOf(*loop) >= lightestLoop && convergence.holdsIn(loop->getLoopPreheader()) &&
          canSlice(*loop)) {
        slice(*loop);
        return true;
      }
    return false;
  }

private:
  bool canSlice(Loop& loop) {
    checked_.clear();
    const auto canEnter = [&](Value* value) { return !loop.isLoopInvariant(value) || canImport(value, 0); };
    const auto canLeave = [&](const Instruction* result) {
      return isNumber(result) && (uniformity_.varies(result) || uniformity_.isDivergent(&loop));
    };
    return loop.getExitingBlock() && loop.getExitBlock() && all_of(findDefsUsedOutsideOfLoop(&loop), canLeave) &&
           all_of(loop.blocks(), [&](BasicBlock* block) {
             return all_of(*block, [&](Instruction& instruction) {
               return onlyReads(instruction) && all_of(instruction.operand_values(), canEnter);
             });
           });
  }

  // The routine must see for itself how its addresses follow from the lane and the threadgroup.
  bool isComputedAgain(const Value* value) {
    if (is_contained({Op::Lane, Op::Simdgroup, Op::Threadgroup}, opOf(value))) return true;
    return isa<BinaryOperator, CastInst, GetElementPtrInst, ICmpInst, SelectInst, MinMaxIntrinsic>(value) &&
           !cast<Instruction>(value)->isIntDivRem() && patterns_.of(value).isKnown();
  }

  bool canImport(Value* value, unsigned depth) {
    if (!isComputedAgain(value)) return !uniformity_.varies(value) || isNumber(value);
    return depth < maxDepth &&
           (!checked_.insert(value).second ||
            all_of(cast<User>(value)->operand_values(), [&](Value* operand) { return canImport(operand, depth + 1); }));
  }

  // Passes the value through the frame, between places where the lanes have these numbers.
  Value* pass(Value* value, Instruction* from, Value* sender, Instruction* to, Value* receiver) {
    Type* type = value->getType();
    Value* memory =
        addToFrame(*from->getModule(), ir::simdWidth * from->getDataLayout().getTypeAllocSize(type), "passed");
    const auto placeOf = [&](Instruction* before, Value* lane) {
      builder_.SetInsertPoint(before);
      return builder_.CreateGEP(type, memory, builder_.CreateZExt(lane, builder_.getInt64Ty()));
    };
    Value* sent = placeOf(from, sender);
    builder_.CreateStore(value, sent);
    return builder_.CreateLoad(type, placeOf(to, receiver));
  }

  Value* import(Value* value) {
    if (opOf(value) == Op::Lane) return slicedLane_;
    if (!isComputedAgain(value) && !uniformity_.varies(value)) return value;
    if (Value* known = imported_.lookup(value)) return known;
    if (!isComputedAgain(value)) return imported_[value] = pass(value, before_, lane_, start_, slicedLane_);
    Instruction* copy = cast<Instruction>(value)->clone();
    for (Use& operand : copy->operands()) operand = import(operand);
    copy->insertBefore(start_->getIterator());
    return imported_[value] = copy;
  }

  void slice(Loop& loop) {
    const auto results = findDefsUsedOutsideOfLoop(&loop);
    BasicBlock *preheader = loop.getLoopPreheader(), *exit = loop.getExitBlock();
    BasicBlock* first = preheader->splitBasicBlock(preheader->getTerminator(), "slice");
    BasicBlock* last = SplitBlockPredecessors(exit, loop.getExitingBlock(), ".sliced");
    BasicBlock* after = last->splitBasicBlock(last->getTerminator(), "slices");
    before_ = preheader->getTerminator();
    start_ = first->getTerminator();

    builder_.SetInsertPoint(before_);
    lane_ = createOp(builder_, Op::Lane, builder_.getInt32Ty());
    auto* number = cast<Instruction>(builder_.CreateFreeze(builder_.getInt32(0)));
    builder_.SetInsertPoint(start_);
    Value* firstLane = builder_.CreateAnd(builder_.CreateShl(number, Log2_32(sliceWidth)), ir::simdWidth - 1);
    slicedLane_ = builder_.CreateAdd(firstLane, createOp(builder_, Op::Lane, builder_.getInt32Ty()), "", true, true);
    for (BasicBlock* block : loop.blocks())
      for (Instruction& instruction : *block)
        for (Use& operand : instruction.operands())
          if (loop.isLoopInvariant(operand)) operand = import(operand);
    for (Instruction* result : results) {
      Value* passed = pass(result, last->getTerminator(), slicedLane_, after->getTerminator(), lane_);
      result->replaceUsesWithIf(passed, [&](const Use& use) {
        const BasicBlock* block = cast<Instruction>(use.getUser())->getParent();
        return block != last && !loop.contains(block);
      });
    }

    SmallVector<BasicBlock*> blocks{first};
    append_range(blocks, structure_.blocks().slice(structure_.position(loop.getHeader()), loop.getNumBlocks()));
    blocks.push_back(last);
    Function* routine = CodeExtractor(blocks).extractCodeRegion(CodeExtractorAnalysisCache(structure_.function()));
    invariant(routine != nullptr, "a loop cannot be outlined");
    routine->addFnAttr(Attribute::AlwaysInline);
    auto* call = cast<Instruction>(routine->user_back());
    const auto [body, index] =
        SplitBlockAndInsertSimpleForLoop(builder_.getInt32(ir::simdWidth / sliceWidth), call->getIterator());
    call->moveBefore(body->getIterator());
    replaceAndErase(*number, index);
    setLaneCount(*routine, sliceWidth);
    widenRoutine(*routine, target_);
  }

  const Target& target_;
  Structure structure_;
  Uniformity uniformity_;
  LanePatterns patterns_;
  IRBuilder<> builder_;
  SmallPtrSet<const Value*, 32> checked_;
  DenseMap<Value*, Value*> imported_;
  Instruction *before_ = nullptr, *start_ = nullptr; // the last ones before the routine, and before its loop
  Value *lane_ = nullptr, *slicedLane_ = nullptr;    // a thread's index in its SIMD-group, outside it and inside
};

} // namespace

void sliceLongLoops(Function& function, const Target& target) {
  // A slice is to fill two registers.
  if (laneCountOf(function) != ir::simdWidth || target.fewestLanes() >= sliceWidth ||
      function.getInstructionCount() < lightestLoop)
    return;
  for (unsigned count = 0; count < maxLoops && Slicer(function, target).run();) ++count;
}

} // namespace metalloid::cpu
