#include "check/instrument/branches.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace metalloid::check {
namespace {

Value* merge(IRBuilder<>& builder, Value* a, BasicBlock* fromA, Value* b, BasicBlock* fromB) {
  PHINode* merged = builder.CreatePHI(a->getType(), 2);
  merged->addIncoming(a, fromA);
  merged->addIncoming(b, fromB);
  return merged;
}

Results buildBefore(IRBuilder<>& builder, Instruction* end, Arm arm) {
  builder.SetInsertPoint(end);
  return arm();
}

} // namespace

Results when(IRBuilder<>& builder, Value* condition, Arm body) {
  if (condition == builder.getTrue()) return body();
  Instruction* rest = &*builder.GetInsertPoint();
  BasicBlock* before = rest->getParent();
  // A branch on a value that was never set would let LLVM drop both arms.
  Instruction* end = SplitBlockAndInsertIfThen(builder.CreateFreeze(condition), rest, false);
  Results values = buildBefore(builder, end, body);
  builder.SetInsertPoint(rest);
  for (Value*& value : values)
    value = merge(builder, Constant::getNullValue(value->getType()), before, value, end->getParent());
  return values;
}

Results choose(IRBuilder<>& builder, Value* isRare, Arm rare, Arm usual) {
  if (isRare == builder.getFalse()) return usual();
  Instruction *rest = &*builder.GetInsertPoint(), *rareEnd = nullptr, *usualEnd = nullptr;
  SplitBlockAndInsertIfThenElse(isRare, rest, &rareEnd, &usualEnd,
                                MDBuilder(builder.getContext()).createUnlikelyBranchWeights());
  const Results others = buildBefore(builder, rareEnd, rare);
  Results values = buildBefore(builder, usualEnd, usual);
  builder.SetInsertPoint(rest);
  for (auto [value, other] : zip_equal(values, others))
    value = merge(builder, other, rareEnd->getParent(), value, usualEnd->getParent());
  return values;
}

} // namespace metalloid::check
