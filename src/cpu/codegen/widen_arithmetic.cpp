#include "cpu/codegen/widener.hpp"

#include "support/error.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace metalloid::cpu {
namespace {

Value* divideByLane(Widener& widener, Instruction::BinaryOps opcode, Value* dividend, Value* divisor) {
  IRBuilder<>& builder = widener.builder;
  Type* scalar = dividend->getType()->getScalarType();
  Value *dividends = widener.spill(dividend, 0), *divisors = widener.spill(divisor, 1);
  widener.forEachActiveLane([&](Value* lane) {
    Value* place = widener.elementAddress(dividends, scalar, lane);
    Value* by = builder.CreateLoad(scalar, widener.elementAddress(divisors, scalar, lane));
    builder.CreateStore(builder.CreateBinOp(opcode, builder.CreateLoad(scalar, place), by), place);
  });
  return builder.CreateAlignedLoad(dividend->getType(), dividends, Align(64));
}

// The vector units divide floats only. A truncated float quotient is exact if the float has room for the integers.
Value* divideAsFloat(IRBuilder<>& builder, Instruction::BinaryOps opcode, Value* dividend, Value* divisor) {
  Type* type = dividend->getType();
  const bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  Type* real = Widener::wideType(type->getScalarSizeInBits() <= 16 ? builder.getFloatTy() : builder.getDoubleTy());
  const auto convert = isSigned ? Instruction::SIToFP : Instruction::UIToFP;
  Value* ratio =
      builder.CreateFDiv(builder.CreateCast(convert, dividend, real), builder.CreateCast(convert, divisor, real));
  Value* quotient = builder.CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI, ratio, type);
  if (opcode == Instruction::SDiv || opcode == Instruction::UDiv) return quotient;
  return builder.CreateSub(dividend, builder.CreateMul(quotient, divisor));
}

Value* divide(Widener& widener, Instruction& division) {
  IRBuilder<>& builder = widener.builder;
  const auto opcode = Instruction::BinaryOps(division.getOpcode());
  Value *dividend = widener.wide(division.getOperand(0)), *divisor = widener.wide(division.getOperand(1));
  Type* type = dividend->getType();
  if (isa<ConstantInt>(division.getOperand(1))) return builder.CreateBinOp(opcode, dividend, divisor);
  if (type->getScalarSizeInBits() <= 32) return divideAsFloat(builder, opcode, dividend, divisor);

  // Most 64-bit divisions are of indices, which fit in 31 bits.
  Value* either = builder.CreateOr(dividend, divisor);
  if (Value* mask = widener.mask()) either = builder.CreateSelect(mask, either, Constant::getNullValue(type));
  const auto narrow = [&] {
    Type* word = Widener::wideType(builder.getInt32Ty());
    const auto asSigned =
        opcode == Instruction::SDiv || opcode == Instruction::UDiv ? Instruction::SDiv : Instruction::SRem;
    Value* result =
        divideAsFloat(builder, asSigned, builder.CreateTrunc(dividend, word), builder.CreateTrunc(divisor, word));
    return Parts{builder.CreateZExt(result, type)};
  };
  return widener.branch(builder.CreateIsNull(builder.CreateLShr(builder.CreateOrReduce(either), 31)), narrow,
                        [&] { return Parts{divideByLane(widener, opcode, dividend, divisor)}; })[0];
}

// LLVM would take the vector apart for this.
Value* convertSaturating(IRBuilder<>& builder, Value* value, Type* type, bool isSigned) {
  value = builder.CreateFPCast(value, Widener::wideType(builder.getFloatTy()));
  const unsigned bits = type->getScalarSizeInBits();
  const double end = std::ldexp(1.0, int(bits) - isSigned);
  Constant* lowest = ConstantFP::get(value->getType(), isSigned ? -end : 0.0);
  Value* bounded = builder.CreateSelect(builder.CreateFCmpOGT(value, lowest), value, lowest);
  Value* result = builder.CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI, bounded, type);
  result = builder.CreateSelect(
      builder.CreateFCmpOGE(value, ConstantFP::get(value->getType(), end)),
      ConstantInt::get(type, isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits)), result);
  return isSigned ? builder.CreateSelect(builder.CreateFCmpUNO(value, value), Constant::getNullValue(type), result)
                  : result;
}

Parts callIntrinsic(Widener& widener, IntrinsicInst& call) {
  IRBuilder<>& builder = widener.builder;
  const Intrinsic::ID id = call.getIntrinsicID();
  SmallVector<Value*> operands;
  for (auto [index, operand] : enumerate(call.args()))
    operands.push_back(isVectorIntrinsicWithScalarOpAtArg(id, index, nullptr) ? operand.get() : widener.wide(operand));
  const auto types = map_to_vector(Widener::scalarsIn(call.getType()),
                                   [](Type* scalar) -> Type* { return Widener::wideType(scalar); });
  if (id == Intrinsic::fptosi_sat || id == Intrinsic::fptoui_sat)
    return {convertSaturating(builder, operands[0], types[0], id == Intrinsic::fptosi_sat)};
  if (types.size() == 1)
    return {
        builder.CreateIntrinsic(types[0], id, operands, isa<FPMathOperator>(call) ? FMFSource(&call) : FMFSource())};
  Value* pair = builder.CreateIntrinsic(StructType::get(builder.getContext(), types), id, operands);
  return {builder.CreateExtractValue(pair, 0), builder.CreateExtractValue(pair, 1)};
}

} // namespace

Parts widenArithmetic(Widener& widener, Instruction& instruction) {
  IRBuilder<>& builder = widener.builder;
  const auto scalarOrWide = [&](Value* value) {
    return widener.uniformity.varies(value) ? widener.wide(value) : value;
  };
  if (instruction.isIntDivRem()) return {divide(widener, instruction)};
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
    parts[0] = builder.CreateCast(conversion->getOpcode(), parts[0], Widener::wideType(instruction.getType()));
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
