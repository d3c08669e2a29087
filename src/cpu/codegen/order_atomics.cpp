#include "cpu/codegen/order_atomics.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace metalloid::cpu {

void orderAtomics(Function& function) {
  using enum AtomicOrdering;
  for (Instruction& instruction : instructions(function)) {
    if (getAtomicSyncScopeID(&instruction) != SyncScope::System) continue;
    if (auto* load = dyn_cast<LoadInst>(&instruction)) {
      load->setOrdering(Acquire);
    } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      store->setOrdering(Release);
    } else if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
      update->setOrdering(update->use_empty() ? Release : AcquireRelease);
    } else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      exchange->setSuccessOrdering(AcquireRelease);
      exchange->setFailureOrdering(Acquire);
    }
  }
}

} // namespace metalloid::cpu
