#include "cpu/codegen/saturate.hpp"

#include <cmath>

using namespace llvm;

namespace metalloid::cpu {

Value* convertSaturating(IRBuilder<>& builder, Value* value, Type* type, bool isSigned) {
  value = builder.CreateFPCast(value, type->getWithNewType(builder.getFloatTy()));
  const unsigned bits = type->getScalarSizeInBits();
  const double end = std::ldexp(1.0, int(bits) - isSigned);
  Constant* lowest = ConstantFP::get(value->getType(), isSigned ? -end : 0.0);
  Value* bounded = builder.CreateSelect(builder.CreateFCmpOGT(value, lowest), value, lowest);
  if (bits <= 16) {
    // Floats hold both limits, which spares narrowing the masks.
    Constant* highest = ConstantFP::get(value->getType(), end - 1);
    bounded = builder.CreateSelect(builder.CreateFCmpOLT(bounded, highest), bounded, highest);
    Value* words = builder.CreateFPToSI(bounded, type->getWithNewBitWidth(32));
    if (isSigned)
      words =
          builder.CreateSelect(builder.CreateFCmpUNO(value, value), Constant::getNullValue(words->getType()), words);
    return builder.CreateTrunc(words, type, "", !isSigned, isSigned);
  }
  Value* result = builder.CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI, bounded, type);
  result = builder.CreateSelect(
      builder.CreateFCmpOGE(value, ConstantFP::get(value->getType(), end)),
      ConstantInt::get(type, isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits)), result);
  return isSigned ? builder.CreateSelect(builder.CreateFCmpUNO(value, value), Constant::getNullValue(type), result)
                  : result;
}

} // namespace metalloid::cpu
