#include "cpu/codegen/rows/hoist_invariants.hpp"

#include "cpu/codegen/rows/loop_accesses.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

struct GuardedLoads {
  BasicBlock *preheader, *header;
  bool entersOnTrue;
  SmallVector<Instruction*> loads;
};

bool isInvariantLoad(const Instruction& instruction) { return instruction.hasMetadata(LLVMContext::MD_invariant_load); }

// The block that follows the loop's test, if that test can be made once more before the loop.
BasicBlock* bodyOf(const Loop& loop) {
  const auto* test = dyn_cast<BranchInst>(loop.getHeader()->getTerminator());
  if (!test || !loop.isLoopExiting(loop.getHeader())) return nullptr;
  const auto isRepeatable = [](const Instruction& instruction) {
    return !instruction.mayReadOrWriteMemory() || isInvariantLoad(instruction);
  };
  return all_of(*loop.getHeader(), isRepeatable) ? test->getSuccessor(!loop.contains(test->getSuccessor(0))) : nullptr;
}

// Only the lanes that will enter the loop's body may load.
void hoist(const GuardedLoads& guarded) {
  Instruction* end = guarded.preheader->getTerminator();
  ValueToValueMapTy firstValues;
  for (Instruction& instruction : drop_end(*guarded.header)) {
    if (auto* phi = dyn_cast<PHINode>(&instruction)) {
      firstValues[phi] = phi->getIncomingValueForBlock(guarded.preheader);
      continue;
    }
    Instruction* copy = instruction.clone();
    copy->insertBefore(end->getIterator());
    RemapInstruction(copy, firstValues, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges);
    firstValues[&instruction] = copy;
  }
  IRBuilder<> builder(end);
  Value* test = cast<BranchInst>(guarded.header->getTerminator())->getCondition();
  if (firstValues.count(test)) test = firstValues[test];
  Instruction* guardedEnd =
      SplitBlockAndInsertIfThen(guarded.entersOnTrue ? test : builder.CreateNot(test), end, false);
  builder.SetInsertPoint(end);
  for (Instruction* load : guarded.loads) {
    load->moveBefore(guardedEnd->getIterator());
    PHINode* loaded = builder.CreatePHI(load->getType(), 2);
    load->replaceAllUsesWith(loaded);
    loaded->addIncoming(load, load->getParent());
    loaded->addIncoming(Constant::getNullValue(load->getType()), guarded.preheader);
  }
}

// Returns whether a load moved, after which more may be invariant.
bool hoistOnce(Function& function) {
  Structure structure(function);
  if (structure.loops().empty()) return false;
  const Uniformity uniformity(structure);
  SmallVector<GuardedLoads> guarded;
  const auto outerFirst = structure.loops().getLoopsInPreorder();
  for (const Loop* loop : reverse(outerFirst)) {
    if (pauses(*loop)) continue;
    BasicBlock *header = loop->getHeader(), *body = bodyOf(*loop);
    SmallVector<Instruction*> loads;
    for (BasicBlock* block : structure.blocks().slice(structure.position(header), loop->getNumBlocks()))
      for (Instruction& instruction : make_early_inc_range(*block)) {
        if (!loop->hasLoopInvariantOperands(&instruction)) continue;
        const bool isArithmetic =
            isa<BinaryOperator, CastInst, GetElementPtrInst>(instruction) && isSafeToSpeculativelyExecute(&instruction);
        // A uniform load would vary under a guard that does.
        if (isArithmetic || (isInvariantLoad(instruction) && block == header))
          instruction.moveBefore(loop->getLoopPreheader()->getTerminator()->getIterator());
        else if (isInvariantLoad(instruction) && block == body &&
                 (uniformity.varies(&instruction) || !uniformity.varies(header->getTerminator())))
          loads.push_back(&instruction);
      }
    if (!loads.empty())
      guarded.push_back({loop->getLoopPreheader(), header, header->getTerminator()->getSuccessor(0) == body, loads});
  }
  for (const GuardedLoads& each : guarded) hoist(each);
  return !guarded.empty();
}

} // namespace

void hoistInvariants(Function& function) {
  constexpr unsigned maxRounds = 4;
  for (unsigned round = 0; round < maxRounds && hoistOnce(function);) ++round;
}

} // namespace metalloid::cpu
