#include "passes/prepare/order_sums.hpp"

#include <llvm/ADT/SetVector.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

using Values = SetVector<Value*>;

bool isSum(const Value* value) {
  const auto* operation = dyn_cast<BinaryOperator>(value);
  return operation && is_contained({Instruction::FAdd, Instruction::FSub}, operation->getOpcode());
}

bool isProduct(const Value* value) {
  const auto* operation = dyn_cast<BinaryOperator>(value);
  return operation && operation->getOpcode() == Instruction::FMul;
}

// Whether a running sum may pass through it.
bool passesOn(const Value* value) {
  return isa<Instruction>(value) && value->getType()->isFPOrFPVectorTy() && !isa<LoadInst>(value);
}

// An array's elements count as one place, since its loops have not been unrolled yet.
const Value* placeOf(const Value* pointer) {
  const Value* object = getUnderlyingObject(pointer);
  return isa<AllocaInst>(object) ? object : pointer;
}

// What an iteration gets from the one before it, and what it leaves for the next, in registers or in memory.
struct Carried {
  explicit Carried(Function& function) {
    const DominatorTree tree(function);
    const LoopInfo loops(tree);
    SmallVector<LoadInst*> loads;
    DenseSet<const Value*> updated;
    for (Instruction& instruction : instructions(function)) {
      const Loop* loop = loops.getLoopFor(instruction.getParent());
      if (!loop) continue;
      if (auto* load = dyn_cast<LoadInst>(&instruction)) loads.push_back(load);
      if (auto* store = dyn_cast<StoreInst>(&instruction)) {
        updated.insert(placeOf(store->getPointerOperand()));
        left.insert(store->getValueOperand());
      }
      if (auto* phi = dyn_cast<PHINode>(&instruction); phi && phi->getParent() == loop->getHeader() && passesOn(phi)) {
        got.insert(phi);
        for (const Use& incoming : phi->incoming_values())
          if (loop->contains(phi->getIncomingBlock(incoming))) left.insert(incoming);
      }
    }
    for (LoadInst* load : loads)
      if (updated.contains(placeOf(load->getPointerOperand()))) got.insert(load);
  }

  Values got, left;
};

} // namespace

void holdSums(Function& entry) {
  MDNode* mark = MDNode::get(entry.getContext(), {});
  for (Function& function : *entry.getParent())
    for (Instruction& instruction : instructions(function))
      if (isSum(&instruction) && instruction.hasAllowReassoc()) {
        instruction.setHasAllowReassoc(false);
        instruction.setMetadata(heldSumMark, mark);
      }
}

void orderSums(Function& function) {
  auto [got, left] = Carried(function);
  for (size_t index = 0; index < got.size(); ++index)
    for (User* user : got[index]->users())
      if (passesOn(user)) got.insert(user);
  for (size_t index = 0; index < left.size(); ++index)
    if (passesOn(left[index])) left.insert_range(cast<User>(left[index])->operand_values());

  Values free(from_range, make_filter_range(got, [&](Value* value) { return isSum(value) && left.contains(value); }));
  // Products are added one by one to the running sum, each in one instruction.
  for (size_t index = 0; index < free.size(); ++index)
    for (Value* term : cast<User>(free[index])->operand_values())
      if (isSum(term) && term->hasOneUse() && any_of(cast<User>(term)->operand_values(), isProduct)) free.insert(term);
  for (Instruction& instruction : instructions(function))
    if (isSum(&instruction)) {
      instruction.setHasAllowReassoc(instruction.hasMetadata(heldSumMark) && free.contains(&instruction));
      instruction.setMetadata(heldSumMark, nullptr);
    }
}

} // namespace metalloid::passes
