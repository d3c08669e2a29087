#include "cpu/codegen/frame.hpp"

#include "cpu/codegen/addresses.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

// The most instructions to repeat instead of a store and a load. Scalar ones count a quarter.
constexpr unsigned maxRecomputeCost = 16;

class Keeper {
public:
  explicit Keeper(Function& function) : function_(function), tree_(function) {}

  void run() {
    SmallVector<Use*> stranded;
    for (Instruction& instruction : instructions(function_))
      for (Use& operand : instruction.operands())
        if (auto* definition = dyn_cast<Instruction>(operand))
          if ((isa<PHINode>(instruction) || definition->getParent() != instruction.getParent()) &&
              !tree_.dominates(definition, operand))
            stranded.push_back(&operand);
    for (Use* use : stranded) {
      auto* user = cast<Instruction>(use->getUser());
      auto* phi = dyn_cast<PHINode>(user);
      use->set(fetch(use->get(), phi ? phi->getIncomingBlock(*use)->getTerminator() : user));
    }
  }

private:
  // Whether the value is the same whenever this SIMD-group computes it, and what that costs.
  unsigned costOf(Value* value, unsigned depth = 0) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction || instruction->getParent()->isEntryBlock()) return 0;
    if (const auto found = costs_.find(value); found != costs_.end()) return found->second;
    unsigned cost = maxRecomputeCost + 1;
    const bool isRepeatable = instruction->hasMetadata(LLVMContext::MD_invariant_load)
                                  ? !value->getType()->isVectorTy()
                                  : !instruction->mayReadOrWriteMemory() && !isa<PHINode, FreezeInst>(value) &&
                                        isSafeToSpeculativelyExecute(instruction);
    if (isRepeatable && depth < maxRecomputeCost) {
      cost = value->getType()->isVectorTy() && !isa<InsertElementInst, ShuffleVectorInst>(value) ? 4 : 1;
      for (Value* operand : instruction->operands()) cost += costOf(operand, depth + 1);
    }
    return costs_[value] = cost;
  }

  Value* fetch(Value* value, Instruction* before) {
    auto* definition = dyn_cast<Instruction>(value);
    if (!definition || definition->getParent()->isEntryBlock()) return value;
    Instruction*& known = fetched_[{definition, before->getParent()}];
    if (known && known->comesBefore(before)) return known;
    if (costOf(definition) > maxRecomputeCost) return known = reload(*definition, before);
    Instruction* copy = definition->clone();
    for (Use& operand : copy->operands()) operand = fetch(operand, before);
    copy->insertBefore(before->getIterator());
    return fetched_[{definition, before->getParent()}] = copy;
  }

  Instruction* reload(Instruction& definition, Instruction* before) {
    // Masks are bytes in memory, as they are in registers before AVX-512.
    Type* type = definition.getType();
    Type* stored = type->isIntOrIntVectorTy(1) ? type->getWithNewBitWidth(8) : type;
    const Align alignment = std::min(Align(64), function_.getDataLayout().getPrefTypeAlign(stored));
    IRBuilder<> builder(before);
    GlobalVariable*& slot = slots_[&definition];
    if (!slot) {
      slot = new GlobalVariable(*function_.getParent(), stored, false, GlobalValue::InternalLinkage,
                                PoisonValue::get(stored), definition.getName());
      slot->setSection(frameSection);
      slot->setAlignment(alignment);
      const IRBuilderBase::InsertPointGuard guard(builder);
      builder.SetInsertPoint(*definition.getInsertionPointAfterDef());
      builder.CreateAlignedStore(builder.CreateSExt(&definition, stored), slot, alignment);
    }
    Value* loaded = builder.CreateAlignedLoad(stored, slot, alignment);
    return cast<Instruction>(stored == type ? loaded : builder.CreateIsNeg(loaded));
  }

  Function& function_;
  DominatorTree tree_;
  DenseMap<Value*, unsigned> costs_;
  DenseMap<Instruction*, GlobalVariable*> slots_;
  DenseMap<std::pair<Instruction*, BasicBlock*>, Instruction*> fetched_;
};

} // namespace

void keepValuesAcrossResumes(Function& function) { Keeper(function).run(); }

} // namespace metalloid::cpu
