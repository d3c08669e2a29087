#include "cpu/codegen/missing_instructions.hpp"

#include "cpu/codegen/widener.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace metalloid::cpu {
namespace {

// Their counts fit in a byte.
constexpr size_t maxCountsInAByte = 31;

bool holdsWords(const Value& value) { return value.getType()->isVectorTy() && value.getType()->isIntOrIntVectorTy(32); }

bool isInnerSum(const Value* value) {
  return match(value, m_OneUse(m_Add(m_Value(), m_Value()))) &&
         match(value->user_back(), m_Add(m_Value(), m_Value())) &&
         cast<Instruction>(value)->getParent() == cast<Instruction>(value->user_back())->getParent();
}

// The uses of popcounts among the terms of a sum.
SmallVector<Use*> countsIn(Instruction& sum) {
  SmallVector<Use*> counts;
  for (SmallVector<User*> sums{&sum}; !sums.empty();)
    for (Use& term : sums.pop_back_val()->operands())
      if (isInnerSum(term))
        sums.push_back(cast<User>(term));
      else if (counts.size() < maxCountsInAByte && match(term.get(), m_OneUse(m_Intrinsic<Intrinsic::ctpop>())) &&
               cast<Instruction>(term)->getParent() == sum.getParent())
        counts.push_back(&term);
  return counts;
}

} // namespace

void flipUnsignedComparisons(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    auto* comparison = dyn_cast<ICmpInst>(&instruction);
    const auto isUniform = [](const Value* operand) { return !isa<Constant>(operand) && getSplatValue(operand); };
    if (!comparison || !comparison->isUnsigned() || !holdsWords(*comparison->getOperand(0)) ||
        none_of(comparison->operands(), isUniform))
      continue;
    IRBuilder<> builder(comparison);
    const APInt sign = APInt::getSignMask(32);
    for (Use& operand : comparison->operands())
      operand = isUniform(operand)
                    ? builder.CreateVectorSplat(lengthOf(operand), builder.CreateXor(getSplatValue(operand), sign))
                    : builder.CreateXor(operand, sign);
    comparison->setPredicate(comparison->getSignedPredicate());
  }
}

void sumBitCountsInBytes(Function& function) {
  SmallVector<Instruction*> sums;
  for (Instruction& sum : instructions(function))
    if (sum.getOpcode() == Instruction::Add && holdsWords(sum) && !isInnerSum(&sum)) sums.push_back(&sum);
  for (Instruction* sum : sums) {
    const auto counts = countsIn(*sum);
    if (counts.size() < 3) continue;
    Type* words = sum->getType();
    Value* total =
        Constant::getNullValue(FixedVectorType::get(Type::getInt8Ty(function.getContext()), 4 * lengthOf(sum)));
    IRBuilder<> builder(sum->getNextNode());
    for (Use* use : counts) {
      auto* count = cast<Instruction>(use->get());
      total = builder.CreateAdd(
          builder.CreateUnaryIntrinsic(Intrinsic::ctpop, builder.CreateBitCast(count->getOperand(0), total->getType())),
          total);
      use->set(Constant::getNullValue(words));
      count->eraseFromParent();
    }
    total = builder.CreateBitCast(total, words);
    total = builder.CreateAdd(builder.CreateAnd(total, 0x00FF00FF),
                              builder.CreateAnd(builder.CreateLShr(total, 8), 0x00FF00FF));
    total = builder.CreateAdd(sum, builder.CreateAnd(builder.CreateAdd(total, builder.CreateLShr(total, 16)), 0xFFFF));
    sum->replaceUsesWithIf(total, [&](const Use& use) { return use.getUser() != total; });
  }
}

} // namespace metalloid::cpu
