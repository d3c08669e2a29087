#include "cpu/codegen/widener.hpp"

#include "cpu/codegen/saturate.hpp"
#include "cpu/codegen/widen.hpp"
#include "support/error.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace metalloid::cpu {
namespace {

Parts callIntrinsic(Widener& widener, IntrinsicInst& call) {
  IRBuilder<>& builder = widener.builder;
  const Intrinsic::ID id = call.getIntrinsicID();
  SmallVector<Value*> operands;
  for (auto [index, operand] : enumerate(call.args()))
    operands.push_back(isVectorIntrinsicWithScalarOpAtArg(id, index, nullptr) ? operand.get() : widener.wide(operand));
  const auto types = map_to_vector(Widener::scalarsIn(call.getType()),
                                   [&](Type* scalar) -> Type* { return widener.wideType(scalar); });
  if (id == Intrinsic::fptosi_sat || id == Intrinsic::fptoui_sat)
    return {convertSaturating(builder, operands[0], types[0], id == Intrinsic::fptosi_sat)};
  if (types.size() == 1)
    return {
        builder.CreateIntrinsic(types[0], id, operands, isa<FPMathOperator>(call) ? FMFSource(&call) : FMFSource())};
  Value* pair = builder.CreateIntrinsic(StructType::get(builder.getContext(), types), id, operands);
  return {builder.CreateExtractValue(pair, 0), builder.CreateExtractValue(pair, 1)};
}

// Processors multiply shorts and add the neighbours in one instruction. Null unless a term is such a product.
Value* addProductsInPairs(Widener& widener, Instruction& addition) {
  using namespace PatternMatch;
  Value *sum = nullptr, *product = nullptr, *a = nullptr, *b = nullptr;
  const auto isShort = [&](const Value* factor) {
    return ComputeMaxSignificantBits(factor, addition.getDataLayout()) <= 16;
  };
  if (!addition.getType()->isIntegerTy(32) ||
      !match(&addition, m_c_Add(m_Value(sum), m_CombineAnd(m_Mul(m_Value(a), m_Value(b)), m_Value(product)))) ||
      !isShort(a) || !isShort(b))
    return nullptr;
  IRBuilder<>& builder = widener.builder;
  const auto everyOther = [&](unsigned first) {
    return builder.CreateShuffleVector(widener.wide(product), createStrideMask(first, 2, widener.lanes / 2));
  };
  Value* even = everyOther(0);
  Value* pairs = builder.CreateAdd(even, everyOther(1));
  return builder.CreateAdd(widener.wide(sum), concatenate(builder, {pairs, Constant::getNullValue(pairs->getType())}));
}

} // namespace

Parts widenArithmetic(Widener& widener, Instruction& instruction) {
  IRBuilder<>& builder = widener.builder;
  const auto scalarOrWide = [&](Value* value) {
    return widener.uniformity.varies(value) ? widener.wide(value) : value;
  };
  if (instruction.isIntDivRem()) return {widenDivision(widener, instruction)};
  if (Value* sum = instruction.hasMetadata(sumsLanesTag) ? addProductsInPairs(widener, instruction) : nullptr)
    return {sum};
  if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) return callIntrinsic(widener, *call);
  if (auto* address = dyn_cast<GetElementPtrInst>(&instruction))
    return {builder.CreateGEP(address->getSourceElementType(), scalarOrWide(address->getPointerOperand()),
                              map_to_vector(address->indices(), scalarOrWide))};

  Parts parts = widener.partsOf(instruction.getOperand(isa<SelectInst>(instruction)));
  if (auto* choice = dyn_cast<SelectInst>(&instruction)) {
    for (auto [part, other] : zip_equal(parts, widener.partsOf(choice->getFalseValue())))
      part = builder.CreateSelect(scalarOrWide(choice->getCondition()), part, other);
  } else if (isa<FreezeInst>(instruction)) {
    for (Value*& part : parts) part = builder.CreateFreeze(part);
  } else if (auto* comparison = dyn_cast<CmpInst>(&instruction)) {
    parts[0] = builder.CreateCmp(comparison->getPredicate(), parts[0], widener.wide(instruction.getOperand(1)));
  } else if (auto* conversion = dyn_cast<CastInst>(&instruction)) {
    parts[0] = builder.CreateCast(conversion->getOpcode(), parts[0], widener.wideType(instruction.getType()));
  } else {
    if (!isa<BinaryOperator, UnaryOperator>(instruction) || parts.size() != 1)
      internalError(fmt::format("cannot widen {}", instruction.getOpcodeName()));
    if (isa<BinaryOperator>(instruction)) parts.push_back(widener.wide(instruction.getOperand(1)));
    parts = {builder.CreateNAryOp(instruction.getOpcode(), parts)};
    if (auto* result = dyn_cast<Instruction>(parts[0])) result->copyIRFlags(&instruction);
  }
  return parts;
}

} // namespace metalloid::cpu
