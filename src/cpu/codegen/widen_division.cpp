// Integer division, which the vector units lack.
#include "cpu/codegen/widener.hpp"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace metalloid::cpu {
namespace {

bool isSigned(Instruction::BinaryOps opcode) { return opcode == Instruction::SDiv || opcode == Instruction::SRem; }
bool isRemainder(Instruction::BinaryOps opcode) { return opcode == Instruction::SRem || opcode == Instruction::URem; }

Value* splatLike(IRBuilder<>& builder, Value* scalar, const Value* vector) {
  return builder.CreateVectorSplat(lengthOf(vector), scalar);
}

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

// A truncated float quotient is exact if the float has room for the integers.
Value* quotientOfFloats(IRBuilder<>& builder, bool isSigned, Value* dividend, Value* divisor) {
  Type* type = dividend->getType();
  Type* real = type->getWithNewType(type->getScalarSizeInBits() <= 16 ? builder.getFloatTy() : builder.getDoubleTy());
  const auto convert = isSigned ? Instruction::SIToFP : Instruction::UIToFP;
  Value* ratio =
      builder.CreateFDiv(builder.CreateCast(convert, dividend, real), builder.CreateCast(convert, divisor, real));
  return builder.CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI, ratio, type);
}

// The floor of high * 2^32 / divisor, where high < divisor. Unlike an integer division, this may leave a loop.
Value* fractionOf(IRBuilder<>& builder, Value* high, Value* divisor) {
  Type* real = builder.getDoubleTy();
  Value* ratio = builder.CreateFDiv(builder.CreateSIToFP(high, real), builder.CreateSIToFP(divisor, real));
  Value* guess = builder.CreateFPToSI(builder.CreateFMul(ratio, ConstantFP::get(real, 0x1p32)), high->getType());
  Value* wasRoundedUp = builder.CreateICmpUGT(builder.CreateMul(guess, divisor), builder.CreateShl(high, 32));
  return builder.CreateSub(guess, builder.CreateZExt(wasRoundedUp, high->getType()));
}

// Granlund and Montgomery's multiplication, for unsigned words and a scalar divisor.
Value* quotientByMultiplying(IRBuilder<>& builder, Value* dividend, Value* divisor) {
  const auto splat = [&](Value* scalar) { return splatLike(builder, scalar, dividend); };
  Type *word = builder.getInt32Ty(), *pair = builder.getInt64Ty();
  Value* zeros = builder.CreateBinaryIntrinsic(Intrinsic::ctlz, builder.CreateSub(divisor, builder.getInt32(1)),
                                               builder.getFalse());
  Value* bits = builder.CreateSub(builder.getInt32(32), zeros);
  Value* widened = builder.CreateZExt(divisor, pair);
  Value* excess = builder.CreateSub(builder.CreateShl(builder.getInt64(1), builder.CreateZExt(bits, pair)), widened);
  Value* factor =
      builder.CreateAdd(builder.CreateTrunc(fractionOf(builder, excess, widened), word), builder.getInt32(1));
  Value* firstShift = builder.CreateBinaryIntrinsic(Intrinsic::umin, bits, builder.getInt32(1));

  Type* pairs = dividend->getType()->getWithNewType(pair);
  Value* product = builder.CreateMul(builder.CreateZExt(dividend, pairs), builder.CreateZExt(splat(factor), pairs));
  Value* high = builder.CreateTrunc(builder.CreateLShr(product, 32), dividend->getType());
  Value* sum = builder.CreateAdd(high, builder.CreateLShr(builder.CreateSub(dividend, high), splat(firstShift)));
  return builder.CreateLShr(sum, splat(builder.CreateSub(bits, firstShift)));
}

Value* magnitude(IRBuilder<>& builder, Value* value) {
  if (const auto* known = dyn_cast<ConstantInt>(value)) return builder.getInt(known->getValue().abs());
  return builder.CreateBinaryIntrinsic(Intrinsic::abs, value, builder.getFalse());
}

Value* withSignOf(IRBuilder<>& builder, Value* magnitude, Value* model) {
  Value* sign = builder.CreateAShr(model, model->getType()->getScalarSizeInBits() - 1);
  return builder.CreateSub(builder.CreateXor(magnitude, sign), sign);
}

Value* signedQuotientByMultiplying(IRBuilder<>& builder, Value* dividend, Value* divisor) {
  return withSignOf(builder, quotientByMultiplying(builder, magnitude(builder, dividend), magnitude(builder, divisor)),
                    builder.CreateXor(dividend, splatLike(builder, divisor, dividend)));
}

// For up to 32 bits.
Value* divideNarrow(IRBuilder<>& builder, bool isSigned, bool isRemainder, Value* dividend, Value* divisor) {
  Value* uniform = divisor->getType()->isIntOrIntVectorTy(32) ? getSplatValue(divisor) : nullptr;
  Value* quotient = !uniform   ? quotientOfFloats(builder, isSigned, dividend, divisor)
                    : isSigned ? signedQuotientByMultiplying(builder, dividend, uniform)
                               : quotientByMultiplying(builder, dividend, uniform);
  return isRemainder ? builder.CreateSub(dividend, builder.CreateMul(quotient, divisor)) : quotient;
}

// For 64 bits and a divisor of 17 to 62. The top 52 bits of the dividend, as a double, give a quotient that is right or
// one too large.
Value* divideLongByRounding(IRBuilder<>& builder, bool isRemainder, Value* dividend, uint64_t divisor) {
  Type *longs = dividend->getType(), *reals = longs->getWithNewType(builder.getDoubleTy());
  // From here to twice as much, the last bits of a double are those of an integer.
  Constant* bias = ConstantFP::get(reals, 0x1p52);
  Value* biasBits = builder.CreateBitCast(bias, longs);
  Value* top = builder.CreateFSub(
      builder.CreateBitCast(builder.CreateOr(builder.CreateLShr(dividend, 12), biasBits), reals), bias);
  Value* biased = builder.CreateBitCast(
      builder.CreateIntrinsic(reals, Intrinsic::fmuladd, {top, ConstantFP::get(reals, 0x1p12 / double(divisor)), bias}),
      longs);
  Constant* by = ConstantInt::get(longs, divisor);
  if (isRemainder && isUInt<31>(divisor)) {
    // The rest fits in a word, where a negative one counts as larger than any other.
    Type* words = dividend->getType()->getWithNewBitWidth(32);
    Value* rest = builder.CreateTrunc(builder.CreateSub(dividend, builder.CreateMul(biased, by)), words);
    return builder.CreateZExt(
        builder.CreateBinaryIntrinsic(Intrinsic::umin, rest, builder.CreateAdd(rest, ConstantInt::get(words, divisor))),
        longs);
  }
  Value* quotient = builder.CreateXor(biased, biasBits);
  Value* rest = builder.CreateSub(dividend, builder.CreateMul(quotient, by));
  Value* excess = builder.CreateSExt(builder.CreateIsNeg(rest), longs);
  return isRemainder ? builder.CreateAdd(rest, builder.CreateAnd(excess, by)) : builder.CreateAdd(quotient, excess);
}

// Barrett's reduction, for 64 bits and a scalar divisor. Three products of words give a quotient that is at most 3
// short.
Value* divideLong(IRBuilder<>& builder, bool isRemainder, Value* dividend, Value* divisor) {
  if (const auto* known = dyn_cast<ConstantInt>(divisor);
      known && known->getValue().isIntN(62) && !known->getValue().isIntN(16))
    return divideLongByRounding(builder, isRemainder, dividend, known->getZExtValue());
  const auto splat = [&](Value* scalar) { return splatLike(builder, scalar, dividend); };
  const auto high = [&](Value* value) { return builder.CreateLShr(value, 32); };
  const auto low = [&](Value* value) { return builder.CreateAnd(value, UINT32_MAX); };
  Value* inverse = splat(builder.CreateUDiv(builder.getInt64(UINT64_MAX), divisor));
  Value* quotient = builder.CreateAdd(builder.CreateMul(high(dividend), high(inverse)),
                                      builder.CreateAdd(high(builder.CreateMul(high(dividend), low(inverse))),
                                                        high(builder.CreateMul(low(dividend), high(inverse)))));
  Value* by = splat(divisor);
  Value* rest = builder.CreateSub(dividend, builder.CreateMul(quotient, by));
  for (const unsigned shift : {1, 0}) {
    Value* isOver = builder.CreateICmpUGE(builder.CreateLShr(rest, shift), by);
    rest = builder.CreateSub(
        rest, builder.CreateAnd(builder.CreateSExt(isOver, by->getType()), builder.CreateShl(by, shift)));
    quotient = builder.CreateAdd(quotient, builder.CreateShl(builder.CreateZExt(isOver, by->getType()), shift));
  }
  return isRemainder ? rest : quotient;
}

Value* divideLong(IRBuilder<>& builder, Instruction::BinaryOps opcode, Value* dividend, Value* divisor) {
  if (!isSigned(opcode)) return divideLong(builder, isRemainder(opcode), dividend, divisor);
  Value* result = divideLong(builder, isRemainder(opcode), magnitude(builder, dividend), magnitude(builder, divisor));
  return withSignOf(builder, result,
                    isRemainder(opcode) ? dividend
                                        : builder.CreateXor(dividend, splatLike(builder, divisor, dividend)));
}

} // namespace

Value* widenDivision(Widener& widener, Instruction& division) {
  IRBuilder<>& builder = widener.builder;
  const auto opcode = Instruction::BinaryOps(division.getOpcode());
  Value *dividend = widener.wide(division.getOperand(0)), *divisor = widener.wide(division.getOperand(1));
  Type* type = dividend->getType();
  if (auto* known = dyn_cast<ConstantInt>(division.getOperand(1))) {
    // LLVM would take a vector of 64 bits apart.
    const bool isLong = type->getScalarSizeInBits() == 64 && !known->getValue().abs().isPowerOf2();
    return isLong ? divideLong(builder, opcode, dividend, known) : builder.CreateBinOp(opcode, dividend, divisor);
  }
  if (type->getScalarSizeInBits() <= 32)
    return divideNarrow(builder, isSigned(opcode), isRemainder(opcode), dividend, divisor);

  // Most 64-bit divisions are of indices, which fit in 31 bits.
  Value* either = builder.CreateOr(dividend, divisor);
  if (Value* mask = widener.mask()) either = builder.CreateSelect(mask, either, Constant::getNullValue(type));
  const auto narrow = [&] {
    Type* words = dividend->getType()->getWithNewBitWidth(32);
    Value* uniform = getSplatValue(divisor);
    Value* by = uniform ? widener.splat(builder.CreateTrunc(uniform, builder.getInt32Ty()))
                        : builder.CreateTrunc(divisor, words);
    // The vector units convert signed integers best.
    Value* result =
        divideNarrow(builder, /*isSigned=*/!uniform, isRemainder(opcode), builder.CreateTrunc(dividend, words), by);
    return Parts{builder.CreateZExt(result, type)};
  };
  return passes::buildIfElse(builder, builder.CreateIsNull(builder.CreateLShr(builder.CreateOrReduce(either), 31)),
                             passes::Odds::Likely, narrow, [&] {
                               return Parts{widener.uniformity.varies(division.getOperand(1))
                                                ? divideByLane(widener, opcode, dividend, divisor)
                                                : divideLong(builder, opcode, dividend, division.getOperand(1))};
                             })[0];
}

} // namespace metalloid::cpu
