#include "cpu/codegen/promote_integers.hpp"

#include "cpu/codegen/widener.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace metalloid::cpu {
namespace {

constexpr unsigned maxDepth = 6;

class Promoter {
public:
  explicit Promoter(LLVMContext& context) : builder_(context) {}

  // The same conversion from words, or null.
  Value* promote(CastInst& conversion) {
    Value* narrow = conversion.getOperand(0);
    if (!isa<ZExtInst, SExtInst, UIToFPInst, SIToFPInst>(conversion) ||
        conversion.getType()->getScalarSizeInBits() < 32 || !isNarrow(narrow) || getSplatValue(narrow) ||
        !comesFromWords(narrow, 0))
      return nullptr;
    builder_.SetInsertPoint(&conversion);
    const bool isSigned = isa<SExtInst, SIToFPInst>(conversion);
    Value* words = extended(narrow, isSigned);
    return conversion.getType()->isFPOrFPVectorTy() ? builder_.CreateSIToFP(words, conversion.getType())
                                                    : builder_.CreateIntCast(words, conversion.getType(), isSigned);
  }

  // The same comparison of words, or null.
  Value* promote(ICmpInst& comparison) {
    Value *a = comparison.getOperand(0), *b = comparison.getOperand(1);
    if (!isNarrow(a) || (getSplatValue(a) && getSplatValue(b)) || !comesFromWords(a, 0) || !comesFromWords(b, 0))
      return nullptr;
    builder_.SetInsertPoint(&comparison);
    Value* first = extended(a, comparison.isSigned());
    return builder_.CreateICmp(comparison.getPredicate(), first, extended(b, comparison.isSigned()));
  }

private:
  static bool isNarrow(const Value* value) {
    return value->getType()->isVectorTy() &&
           (value->getType()->isIntOrIntVectorTy(8) || value->getType()->isIntOrIntVectorTy(16));
  }

  bool comesFromWords(const Value* value, unsigned depth) const {
    if (getSplatValue(value)) return true;
    if (const auto* cut = dyn_cast<TruncInst>(value))
      return cut->getSrcTy()->isIntOrIntVectorTy(32) ||
             (cut->getSrcTy()->getScalarSizeInBits() < 32 && comesFromWords(cut->getOperand(0), depth));
    const auto* operation = dyn_cast<BinaryOperator>(value);
    return operation && depth < maxDepth && !operation->isIntDivRem() && operation->getOpcode() != Instruction::Mul &&
           (!operation->isShift() || isa<Constant>(operation->getOperand(1))) &&
           all_of(
               operation->operand_values(), [&](const Value* operand) { return comesFromWords(operand, depth + 1); });
  }

  Value* extended(Value* value, bool isSigned) {
    const unsigned bits = value->getType()->getScalarSizeInBits();
    if (!isSigned) return builder_.CreateAnd(inLowBits(value), maskTrailingOnes<uint32_t>(bits));
    return builder_.CreateAShr(builder_.CreateShl(inLowBits(value), 32 - bits), 32 - bits);
  }

  // Words whose other bits may be any.
  Value* inLowBits(Value* value) {
    if (Value* scalar = getSplatValue(value))
      return builder_.CreateVectorSplat(lengthOf(value), builder_.CreateSExt(scalar, builder_.getInt32Ty()));
    auto* operation = cast<Instruction>(value);
    Value* first = operation->getOperand(0);
    if (isa<TruncInst>(operation)) return first->getType()->isIntOrIntVectorTy(32) ? first : inLowBits(first);
    const auto opcode = Instruction::BinaryOps(operation->getOpcode());
    const bool shiftsRight = operation->isShift() && opcode != Instruction::Shl;
    first = shiftsRight ? extended(first, opcode == Instruction::AShr) : inLowBits(first);
    return builder_.CreateBinOp(opcode, first, inLowBits(operation->getOperand(1)));
  }

  IRBuilder<> builder_;
};

} // namespace

void promoteIntegers(Function& function) {
  Promoter promoter(function.getContext());
  SmallVector<WeakTrackingVH> replaced;
  for (Instruction& instruction : instructions(function)) {
    Value* promoted = nullptr;
    if (auto* conversion = dyn_cast<CastInst>(&instruction)) promoted = promoter.promote(*conversion);
    if (auto* comparison = dyn_cast<ICmpInst>(&instruction)) promoted = promoter.promote(*comparison);
    if (!promoted) continue;
    instruction.replaceAllUsesWith(promoted);
    replaced.emplace_back(&instruction);
  }
  RecursivelyDeleteTriviallyDeadInstructions(replaced);
}

} // namespace metalloid::cpu
