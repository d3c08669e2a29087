#include "cuda/codegen/wide_accesses.hpp"

#include "cuda/codegen/alternative.hpp"
#include "ir/intrinsics.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace metalloid::cuda {
namespace {

// Two narrow accesses cost no more than the test.
constexpr unsigned minPieces = 4;

// The alignment that would make it the fewest instructions, if that is worth a test.
MaybeAlign wantedAlignment(const Instruction& access) {
  if (!isa<LoadInst, StoreInst>(access) ||
      !is_contained({ir::DeviceSpace, ir::ThreadgroupSpace}, getLoadStoreAddressSpace(&access)))
    return std::nullopt;
  const uint64_t size = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
  const Align wanted = commonAlignment(Align(16), size);
  return wanted.value() >= minPieces * getLoadStoreAlignment(&access).value() ? MaybeAlign(wanted) : std::nullopt;
}

// Moves the arithmetic behind `value` in front of `start`, unless it depends on a load after that.
bool hoist(Value* value, Instruction& start) {
  auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || instruction->getParent() != start.getParent() || instruction->comesBefore(&start)) return true;
  if (instruction->mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(instruction) ||
      !all_of(instruction->operands(), [&](Value* operand) { return hoist(operand, start); }))
    return false;
  instruction->moveBefore(start.getIterator());
  return true;
}

// `accesses` are in one block, in order, with all their addresses computed before the first.
void duplicate(ArrayRef<Instruction*> accesses) {
  BasicBlock* before = accesses.front()->getParent();
  BasicBlock* narrow = before->splitBasicBlock(accesses.front(), "narrow");
  narrow->splitBasicBlock(accesses.back()->getNextNode());
  ValueToValueMapTy values;
  BasicBlock* wide = CloneBasicBlock(narrow, values);
  wide->insertInto(before->getParent(), narrow);
  remapInstructionsInBlocks({wide}, values);

  before->getTerminator()->eraseFromParent();
  IRBuilder<> builder(before);
  SmallMapVector<uint64_t, Value*, 2> lowBitsFor;
  for (Instruction* access : accesses) {
    const Align wanted = *wantedAlignment(*access);
    setLoadStoreAlignment(values[access], wanted);
    Value* bits = builder.CreatePtrToInt(getLoadStorePointerOperand(access), builder.getInt32Ty());
    Value*& lowBits = lowBitsFor[wanted.value()];
    lowBits = lowBits ? builder.CreateOr(lowBits, bits) : bits;
  }
  Value* stray = builder.CreateOr(
      map_to_vector(lowBitsFor, [&](auto& entry) { return builder.CreateAnd(entry.second, entry.first - 1); }));
  builder.CreateCondBr(builder.CreateIsNull(stray), wide, narrow,
                       MDBuilder(builder.getContext()).createLikelyBranchWeights());

  mergeWithAlternative(*narrow, *wide, [&](Instruction& value) -> Value* { return values[&value]; });
}

} // namespace

void tryWideAccesses(Function& function) {
  SmallVector<SmallVector<Instruction*>> stretches;
  for (BasicBlock& block : function) {
    bool isOpen = false;
    for (Instruction& instruction : block) {
      // Lanes may take different copies, so nothing at which they meet can be in one.
      if (const auto* call = dyn_cast<CallInst>(&instruction); call && call->isConvergent()) isOpen = false;
      if (!wantedAlignment(instruction)) continue;
      if (!isOpen || !hoist(getLoadStorePointerOperand(&instruction), *stretches.back().front()))
        stretches.emplace_back();
      stretches.back().push_back(&instruction);
      isOpen = true;
    }
  }
  for (const auto& stretch : stretches) duplicate(stretch);
}

} // namespace metalloid::cuda
