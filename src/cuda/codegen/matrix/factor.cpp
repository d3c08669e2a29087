#include "cuda/codegen/matrix/factor.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace metalloid::cuda {
namespace {

bool fits(Element element, Type* narrow, unsigned depth = 0) {
  constexpr unsigned maxDepth = 4;
  if (element.holder->getType()->getScalarType() == narrow) return true;
  if (auto* constant = dyn_cast<Constant>(element.holder)) return constant->isNullValue() || isa<UndefValue>(constant);
  if (depth == maxDepth || !isa<PHINode, SelectInst>(element.holder)) return false;
  return all_of(cast<User>(element.holder)->operands(), [&](Value* choice) {
    return !choice->getType()->isFPOrFPVectorTy() || fits(Element::behind(choice, element.index), narrow, depth + 1);
  });
}

} // namespace

Element Element::behind(Value* value, unsigned index) {
  using namespace PatternMatch;
  Value *source = nullptr, *inserted = nullptr;
  uint64_t place = 0;
  if (match(value, m_FPExt(m_Value(source)))) return behind(source, index);
  if (match(value, m_ExtractElt(m_Value(source), m_ConstantInt(place))) &&
      place < cast<FixedVectorType>(source->getType())->getNumElements())
    return behind(source, place);
  if (match(value, m_InsertElt(m_Value(source), m_Value(inserted), m_ConstantInt(place))))
    return place == index ? behind(inserted) : behind(source, index);
  if (auto* shuffle = dyn_cast<ShuffleVectorInst>(value); shuffle && shuffle->getMaskValue(index) >= 0) {
    const unsigned count = cast<FixedVectorType>(shuffle->getOperand(0)->getType())->getNumElements();
    const unsigned chosen = shuffle->getMaskValue(index);
    return behind(shuffle->getOperand(chosen / count), chosen % count);
  }
  return {value, index};
}

Value* Element::build(IRBuilderBase& builder, Type* type) const {
  Value* scalar = holder->getType()->isVectorTy() ? builder.CreateExtractElement(holder, index) : holder;
  return scalar->getType() == type ? scalar
                                   : builder.CreateFPTrunc(builder.CreateFPExt(scalar, builder.getFloatTy()), type);
}

Factor::Place Factor::placeOf(Cell cell) const {
  if (elements.size() == 2) return {ir::matrixLane(cell.row, cell.column), cell.column % 2};
  return {ir::matrixLane(cell.row % 8, cell.column / 4 * 2), cell.row / 8 * 4 + cell.column % 4};
}

Type* Factor::narrowestType(ir::MatrixInput declared) const {
  LLVMContext& context = elements[0].holder->getContext();
  if (declared == ir::MatrixInput::Half) return Type::getHalfTy(context);
  if (declared == ir::MatrixInput::BFloat) return Type::getBFloatTy(context);
  for (Type* narrow : {Type::getHalfTy(context), Type::getBFloatTy(context)})
    if (all_of(elements, [&](Element element) { return fits(element, narrow); })) return narrow;
  return Type::getFloatTy(context);
}

} // namespace metalloid::cuda
