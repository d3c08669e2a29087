#include "passes/textures/whole_positions.hpp"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

// With these, no sum overflows.
constexpr int exactIntegers = 1 << 24, largestConstant = 1 << 16, mostSums = 4;

using Found = std::optional<WholePosition>;

Found converted(IRBuilder<>& builder, CastInst& conversion, unsigned element) {
  Term integer(builder, conversion.getOperand(0));
  if (conversion.getType()->isVectorTy()) integer = integer[element];
  const unsigned bits = conversion.getSrcTy()->getScalarSizeInBits();
  const bool isSigned = isa<SIToFPInst>(conversion);
  if (bits > 32) return std::nullopt;
  integer = integer.convert(isSigned ? Instruction::SExt : Instruction::ZExt, builder.getInt32Ty());
  if (ComputeMaxSignificantBits(integer.value(), conversion.getDataLayout()) <= 24 && (isSigned || bits < 32))
    return {{integer}};
  if (isSigned) return {{integer.clamp(-exactIntegers, exactIntegers)}};
  return {{Term(builder,
                builder.CreateBinaryIntrinsic(Intrinsic::umin, integer.value(), builder.getInt32(exactIntegers)))}};
}

Found find(IRBuilder<>& builder, Value* value, unsigned element, int sums) {
  if (auto* constant = dyn_cast<Constant>(value)) {
    const auto* number = dyn_cast_or_null<ConstantFP>(
        value->getType()->isVectorTy() ? constant->getAggregateElement(element) : constant);
    const double rest = number ? number->getValue().convertToDouble() : NAN;
    return std::abs(rest) < largestConstant ? Found({Term(builder, builder.getInt32(0)), rest}) : std::nullopt;
  }
  if (isa<SIToFPInst, UIToFPInst>(value)) return converted(builder, *cast<CastInst>(value), element);
  if (auto* extraction = dyn_cast<ExtractElementInst>(value))
    if (const auto* index = dyn_cast<ConstantInt>(extraction->getIndexOperand()))
      return find(builder, extraction->getVectorOperand(), index->getZExtValue(), sums);
  if (auto* insertion = dyn_cast<InsertElementInst>(value))
    if (const auto* index = dyn_cast<ConstantInt>(insertion->getOperand(2)))
      return find(builder, insertion->getOperand(index->equalsInt(element)), element, sums);
  if (auto* shuffle = dyn_cast<ShuffleVectorInst>(value); shuffle && shuffle->getMaskValue(element) >= 0) {
    const unsigned from = shuffle->getMaskValue(element),
                   count = cast<FixedVectorType>(shuffle->getOperand(0)->getType())->getNumElements();
    return find(builder, shuffle->getOperand(from / count), from % count, sums);
  }
  auto* sum = dyn_cast<BinaryOperator>(value);
  if (!sum || sums == mostSums || !is_contained({Instruction::FAdd, Instruction::FSub}, sum->getOpcode()))
    return std::nullopt;
  const Found left = find(builder, sum->getOperand(0), element, sums + 1),
              right = find(builder, sum->getOperand(1), element, sums + 1);
  if (!left || !right) return std::nullopt;
  const int sign = sum->getOpcode() == Instruction::FAdd ? 1 : -1;
  return {{right->whole.multiplyAdd(sign, left->whole), left->rest + sign * right->rest}};
}

} // namespace

std::optional<WholePosition> asWholePosition(Term position) { return find(position.builder(), position.value(), 0, 0); }

} // namespace metalloid::passes
