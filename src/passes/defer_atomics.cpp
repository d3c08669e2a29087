#include "passes/defer_atomics.hpp"

#include "passes/expand_simd.hpp"
#include "passes/primitives.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

constexpr const char* deferrableTag = "metalloid.deferrable";

struct Place {
  explicit Place(Instruction& atomic)
      : base(addressUse(atomic)->get()->stripAndAccumulateConstantOffsets(atomic.getDataLayout(), offset, true)) {}

  APInt offset{64, 0};
  Value* base;
};

} // namespace

bool markDeferrableAtomics(Function& kernel) {
  DenseMap<const Value*, SmallVector<Instruction*>> accessesTo;
  for (Instruction& instruction : instructions(kernel)) {
    if (isa<FenceInst>(instruction) || opOf(&instruction) == Op::Observe) return false;
    if (Use* address = addressUse(instruction))
      for (const Value* object : objectsOf(*address)) accessesTo[object].push_back(&instruction);
  }
  bool found = false;
  for (Argument& buffer : kernel.args()) {
    const SmallVector<Instruction*>& accesses = accessesTo[&buffer];
    const auto commutes = [&](Instruction* access) {
      return mergingOf(*access) && mergingOf(*access) == mergingOf(*accesses[0]) &&
             access->getType() == accesses[0]->getType();
    };
    if (!buffer.hasNoAliasAttr() || buffer.getType()->getPointerAddressSpace() != ir::DeviceSpace ||
        !all_of(accesses, commutes))
      continue;
    for (Instruction* atomic : accesses) {
      if (Place(*atomic).base != &buffer) continue;
      atomic->setMetadata(deferrableTag, MDNode::get(kernel.getContext(), {}));
      found = true;
    }
  }
  return found;
}

void deferAtomics(Function& entry) {
  struct Total {
    AllocaInst* variable;
    AtomicRMWInst* update; // the one to apply it with, which is in no block
  };
  MapVector<std::tuple<Value*, int64_t, unsigned>, Total> totals;
  SmallVector<Instruction*> returns;
  IRBuilder<> builder(entry.getContext());
  for (Instruction& instruction : make_early_inc_range(instructions(entry))) {
    if (isa<ReturnInst>(instruction)) returns.push_back(&instruction);
    if (!instruction.getMetadata(deferrableTag) || !mergingOf(instruction)) continue;
    auto& atomic = cast<AtomicRMWInst>(instruction);
    const Place place(atomic);
    const auto* base = dyn_cast<Instruction>(place.base);
    if (!base || !base->getParent()->isEntryBlock()) continue;
    Total& total = totals[{place.base, place.offset.getSExtValue(), atomic.getOperation()}];
    if (!total.variable) {
      builder.SetInsertPoint(&entry.getEntryBlock().front());
      total = {builder.CreateAlloca(atomic.getType()), cast<AtomicRMWInst>(atomic.clone())};
      builder.CreateStore(identityOf(*mergingOf(atomic), atomic.getType()), total.variable);
    }
    builder.SetInsertPoint(&atomic);
    Value* sofar = builder.CreateLoad(atomic.getType(), total.variable);
    builder.CreateStore(combine(builder, *mergingOf(atomic), sofar, atomic.getValOperand()), total.variable);
    atomic.eraseFromParent();
  }

  for (auto [key, total] : totals) {
    for (Instruction* end : returns) {
      builder.SetInsertPoint(end);
      Value* value = builder.CreateLoad(total.update->getType(), total.variable);
      // A buffer that the kernel never touched may be unbound.
      Value* matters = builder.CreateICmpNE(value, identityOf(*mergingOf(*total.update), value->getType()));
      builder.SetInsertPoint(SplitBlockAndInsertIfThen(matters, end, false));
      Instruction* update = total.update->clone();
      update->setOperand(0, builder.CreatePtrAdd(std::get<0>(key), builder.getInt64(std::get<1>(key))));
      update->setOperand(1, value);
      builder.Insert(update);
    }
    total.update->deleteValue();
  }
}

} // namespace metalloid::passes
