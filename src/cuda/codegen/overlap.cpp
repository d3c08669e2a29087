#include "cuda/codegen/overlap.hpp"

#include "passes/parameters.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

bool touchesDeviceMemory(Instruction& instruction) {
  const auto isOnDevice = [](const Value* object) {
    return !isa<Argument, AllocaInst>(object) && object->getType()->getPointerAddressSpace() != ir::ThreadgroupSpace;
  };
  if (const Use* address = addressUse(instruction)) return any_of(objectsOf(*address), isOnDevice);
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && any_of(call->args(), [&](const Value* operand) {
           return operand->getType()->isPointerTy() && any_of(objectsOf(operand), isOnDevice);
         });
}

// The last place outside all loops that comes before every access, so that as much as can be is done meanwhile.
Instruction* beforeAllAccesses(Function& entry) {
  const DominatorTree tree(entry);
  const LoopInfo loops(tree);
  Instruction* place = nullptr;
  for (Instruction& instruction : instructions(entry))
    if (touchesDeviceMemory(instruction) && tree.isReachableFromEntry(instruction.getParent()))
      place = place ? tree.findNearestCommonDominator(place, &instruction) : &instruction;
  while (const Loop* loop = place ? loops.getLoopFor(place->getParent()) : nullptr)
    place = tree.getNode(loop->getHeader())->getIDom()->getBlock()->getTerminator();
  return place;
}

// Branches keep the code generator from moving loads of unchanging buffers above the wait.
void takeTurn(Function& entry, Instruction& place) {
  IRBuilder<> builder(&place);
  Value* waits = builder.CreateLoad(
      builder.getInt32Ty(), builder.CreateInBoundsPtrAdd(entry.getArg(0), builder.getInt64(offsetof(Geometry, waits))));
  Instruction *waiting = nullptr, *going = nullptr;
  SplitBlockAndInsertIfThenElse(builder.CreateIsNotNull(waits), &place, &waiting, &going);
  builder.SetInsertPoint(waiting);
  builder.CreateIntrinsic(Intrinsic::nvvm_griddepcontrol_wait, {});
  // The grids before those that it runs beside have ended, but this multiprocessor's cache may hold older bytes.
  builder.SetInsertPoint(going);
  builder.CreateFence(AtomicOrdering::AcquireRelease, entry.getContext().getOrInsertSyncScopeID("device"));
  builder.SetInsertPoint(&place);
  builder.CreateIntrinsic(Intrinsic::nvvm_griddepcontrol_launch_dependents, {});
}

void endInOrder(ReturnInst& end) {
  IRBuilder<> builder(&end);
  Value* isFirst =
      builder.CreateIsNull(builder.CreateOr({builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_ctaid_x, {}),
                                             builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_ctaid_y, {}),
                                             builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_ctaid_z, {})}));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(isFirst, &end, false));
  builder.CreateIntrinsic(Intrinsic::nvvm_griddepcontrol_wait, {});
}

} // namespace

void allowOverlap(Function& entry) {
  if (Instruction* place = beforeAllAccesses(entry)) takeTurn(entry, *place);
  SmallVector<ReturnInst*> ends;
  for (BasicBlock& block : entry)
    if (auto* end = dyn_cast<ReturnInst>(block.getTerminator())) ends.push_back(end);
  for (ReturnInst* end : ends) endInOrder(*end);
}

} // namespace metalloid::cuda
