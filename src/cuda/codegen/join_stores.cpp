#include "cuda/codegen/join_stores.hpp"

#include "passes/analysis/offsets.hpp"
#include "passes/primitives.hpp"

#include <llvm/IR/InstIterator.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

using Run = SmallVector<StoreInst*, 8>;

bool isJoinable(const StoreInst& store) {
  const Type* type = store.getValueOperand()->getType();
  return store.isSimple() && store.getPointerAddressSpace() == ir::ThreadgroupSpace &&
         (type->isFloatingPointTy() || (type->isIntegerTy() && type->getIntegerBitWidth() % 8 == 0));
}

unsigned sizeOf(const StoreInst& store) { return store.getValueOperand()->getType()->getScalarSizeInBits() / 8; }

// Threadgroup memory is so small that the low bits of the addresses are enough.
bool continues(const Run& run, StoreInst& store, Offsets& offsets) {
  const uint64_t filled = run.size() * sizeOf(store);
  if (run.empty() || getLoadStoreType(run[0]) != getLoadStoreType(&store) || filled >= run[0]->getAlign().value())
    return false;
  const std::optional<Polynomial>&first = offsets.of(run[0]->getPointerOperand()),
        &own = offsets.of(store.getPointerOperand());
  return first && own && *own == *first + Polynomial::of(filled);
}

void join(ArrayRef<StoreInst*> run) {
  IRBuilder<> builder(run.back());
  Value* all = PoisonValue::get(FixedVectorType::get(getLoadStoreType(run[0]), run.size()));
  for (auto [index, store] : enumerate(run)) all = builder.CreateInsertElement(all, store->getValueOperand(), index);
  builder.CreateAlignedStore(all, run[0]->getPointerOperand(), run[0]->getAlign());
  for (StoreInst* store : run) store->eraseFromParent();
}

} // namespace

void joinNeighbouringStores(Function& function, const ir::Variant& variant) {
  if (none_of(instructions(function),
              [](const Instruction& each) { return isa<StoreInst>(each) && isJoinable(cast<StoreInst>(each)); }))
    return;
  SmallVector<Run> runs(1);
  {
    const Structure structure(function);
    const Uniformity uniformity(structure);
    Offsets offsets(structure, uniformity, variant.mostThreads());
    for (BasicBlock& block : function)
      for (Instruction& instruction : block) {
        auto* store = dyn_cast<StoreInst>(&instruction);
        if (store && !isJoinable(*store)) store = nullptr;
        const bool interrupts =
            instruction.isTerminator() ||
            (instruction.mayReadOrWriteMemory() && !instruction.hasMetadata(LLVMContext::MD_invariant_load));
        if (interrupts && !runs.back().empty() && !(store && continues(runs.back(), *store, offsets)))
          runs.emplace_back();
        if (store) runs.back().push_back(store);
      }
  }
  for (const Run& run : runs)
    if (run.size() > 1) join(ArrayRef(run).take_front(bit_floor(run.size())));
}

} // namespace metalloid::cuda
