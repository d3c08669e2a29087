#include "cuda/codegen/forward_stores.hpp"

#include "passes/primitives.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/VNCoercion.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

// Where in what the store wrote the access lies, or -1.
int offsetIn(StoreInst& store, Instruction& access) {
  return VNCoercion::analyzeLoadFromClobberingStore(getLoadStoreType(&access), getLoadStorePointerOperand(&access),
                                                    &store, store.getDataLayout());
}

bool onlyGoesBack(LoadInst& load, StoreInst& store, StoreInst& next) {
  SmallSetVector<Instruction*, 8> results;
  results.insert(&load);
  for (size_t index = 0; index < results.size(); ++index)
    for (User* user : results[index]->users()) {
      auto* instruction = cast<Instruction>(user);
      if (instruction == &next) continue;
      if (instruction->getParent() != load.getParent() || instruction->mayReadOrWriteMemory() ||
          instruction->isTerminator() || isa<PHINode>(user))
        return false;
      results.insert(instruction);
    }
  return offsetIn(store, next) >= 0;
}

} // namespace

void forwardRewrittenStores(Function& function) {
  for (BasicBlock& block : function) {
    StoreInst* last = nullptr;
    SmallVector<LoadInst*> loads;
    for (Instruction& instruction : block) {
      if (auto* load = dyn_cast<LoadInst>(&instruction);
          load && load->isSimple() && last && offsetIn(*last, *load) >= 0)
        loads.push_back(load);
      if (!instruction.mayWriteToMemory()) continue;
      auto* store = dyn_cast<StoreInst>(&instruction);
      if (store && !store->isSimple()) store = nullptr;
      for (LoadInst* load : std::exchange(loads, {}))
        if (store && onlyGoesBack(*load, *last, *store))
          replaceAndErase(*load, VNCoercion::getValueForLoad(last->getValueOperand(), offsetIn(*last, *load),
                                                             load->getType(), load, &function));
      last = store;
    }
  }
}

} // namespace metalloid::cuda
