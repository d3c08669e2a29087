#include "passes/lockstep/simplify.hpp"

#include "passes/lockstep/confine_accesses.hpp"
#include "passes/lockstep/unroll.hpp"
#include "passes/pipeline.hpp"
#include "passes/prepare/split_aggregates.hpp"
#include "passes/primitives.hpp"
#include "passes/tidy.hpp"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

constexpr unsigned unrollRounds = 8;

void setOrdering(Instruction& access, AtomicOrdering ordering, SyncScope::ID scope) {
  if (auto* load = dyn_cast<LoadInst>(&access))
    load->setAtomic(ordering, scope);
  else
    cast<StoreInst>(access).setAtomic(ordering, scope);
}

// LLVM neither merges nor moves an ordered access, as it would for a thread that is alone with its memory. Volatile
// would not do, since such loads are sunk out of the arms of a branch. No kernel uses this scope itself.
void pinSharedAccesses(Function& function) {
  for (Instruction& access : instructions(function)) {
    const Value* pointer = getLoadStorePointerOperand(&access);
    if (pointer && !access.isAtomic() && !access.hasMetadata(LLVMContext::MD_invariant_load) &&
        !pointsToThreadMemory(pointer))
      setOrdering(access, AtomicOrdering::Monotonic, SyncScope::SingleThread);
  }
}

void unpinSharedAccesses(Function& function) {
  for (Instruction& access : instructions(function))
    if (isa<LoadInst, StoreInst>(access) && getAtomicSyncScopeID(&access) == SyncScope::SingleThread)
      setOrdering(access, AtomicOrdering::NotAtomic, SyncScope::System);
}

void cleanUp(Function& function) {
  tidy(function);
  runLlvmPasses(function, "sroa<preserve-cfg>,early-cse,combine");
  tidy(function);
}

} // namespace

void simplify(Function& function, UnrollBudget unrollBudget) {
  // LLVM would make poison of a stray access once its index was constant.
  confineAccesses(function);
  pinSharedAccesses(function);
  cleanUp(function);
  for (unsigned round = 0; round < unrollRounds && unrollLoops(function, unrollBudget); ++round) cleanUp(function);
  runLlvmPasses(function, "adce");
  tidy(function);
  splitAggregates(function);
  unpinSharedAccesses(function);
}

void scalarize(Function& function) {
  pinSharedAccesses(function);
  runLlvmPasses(function, "expand-reductions,scalarizer,instsimplify,early-cse");
  unpinSharedAccesses(function);
}

} // namespace metalloid::passes
