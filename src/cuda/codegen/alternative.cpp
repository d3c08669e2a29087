#include "cuda/codegen/alternative.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace metalloid::cuda {

void mergeWithAlternative(BasicBlock& block, BasicBlock& other, function_ref<Value*(Instruction&)> otherwise) {
  for (Instruction& value : block) {
    if (!value.isUsedOutsideOfBlock(&block)) continue;
    auto* merged = PHINode::Create(value.getType(), 2, value.getName(), block.getSingleSuccessor()->begin());
    value.replaceUsesOutsideBlock(merged, &block);
    merged->addIncoming(&value, &block);
    merged->addIncoming(otherwise(value), &other);
  }
}

void addLikelyCopy(Instruction& first, Instruction& last, function_ref<Value*(IRBuilderBase&)> test,
                   ValueToValueMapTy& copies) {
  BasicBlock* before = first.getParent();
  BasicBlock* original = before->splitBasicBlock(&first, "unlikely");
  original->splitBasicBlock(last.getNextNode());
  BasicBlock* copy = CloneBasicBlock(original, copies);
  copy->insertInto(before->getParent(), original);
  remapInstructionsInBlocks({copy}, copies);

  before->getTerminator()->eraseFromParent();
  IRBuilder<> builder(before);
  builder.CreateCondBr(test(builder), copy, original, MDBuilder(builder.getContext()).createLikelyBranchWeights());
  mergeWithAlternative(*original, *copy, [&](Instruction& value) -> Value* { return copies[&value]; });
}

bool hoist(Value* value, Instruction& start, function_ref<bool(Instruction&)> mayMove) {
  auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || instruction->getParent() != start.getParent() || instruction->comesBefore(&start)) return true;
  if (!mayMove(*instruction) ||
      !all_of(instruction->operands(), [&](Value* operand) { return hoist(operand, start, mayMove); }))
    return false;
  instruction->moveBefore(start.getIterator());
  return true;
}

} // namespace metalloid::cuda
