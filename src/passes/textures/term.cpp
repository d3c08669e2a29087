#include "passes/textures/term.hpp"

#include "passes/branches.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace metalloid::passes {

Operand::Operand(const Term& term) : value_(term.value()) {}

Value* Operand::as(Type* type) const {
  if (value_) return value_;
  if (type->isFloatingPointTy()) return ConstantFP::get(type, number_);
  return ConstantInt::get(type, APInt(64, int64_t(number_), true).sextOrTrunc(type->getIntegerBitWidth()));
}

Term Term::folded(Value* made) const {
  auto* instruction = dyn_cast<Instruction>(made);
  Value* simpler =
      made != value_ && instruction ? simplifyInstruction(instruction, instruction->getDataLayout()) : nullptr;
  if (simpler) instruction->eraseFromParent();
  return {builder(), simpler ? simpler : made};
}

Term Term::binary(Opcode ofIntegers, Opcode ofFloats, Operand other) const {
  return folded(builder().CreateBinOp(type()->isFloatTy() ? ofFloats : ofIntegers, value_, other.as(type())));
}

Term Term::compare(Test ofIntegers, Test ofFloats, Operand other) const {
  return folded(builder().CreateCmp(type()->isFloatTy() ? ofFloats : ofIntegers, value_, other.as(type())));
}

Term Term::operator-() const { return like(-0.0) - *this; }

Term Term::multiplyAdd(Operand factor, Operand addend) const {
  Value *second = factor.as(type()), *third = addend.as(type());
  if (type()->isIntegerTy())
    return folded(builder().CreateNSWAdd(folded(builder().CreateNSWMul(value_, second)).value_, third));
  const IRBuilderBase::FastMathFlagGuard guard(builder());
  FastMathFlags flags;
  flags.setAllowContract();
  builder().setFastMathFlags(flags);
  return *this * factor + addend;
}

Term Term::min(Operand other) const {
  const Intrinsic::ID function = type()->isFloatTy() ? Intrinsic::minnum : Intrinsic::smin;
  return folded(builder().CreateBinaryIntrinsic(function, value_, other.as(type())));
}

Term Term::max(Operand other) const {
  const Intrinsic::ID function = type()->isFloatTy() ? Intrinsic::maxnum : Intrinsic::smax;
  return folded(builder().CreateBinaryIntrinsic(function, value_, other.as(type())));
}

Term Term::apply(Intrinsic::ID function) const { return folded(builder().CreateUnaryIntrinsic(function, value_)); }

Term Term::approximate(StringRef function) const {
  FunctionCallee callee = builder().GetInsertBlock()->getModule()->getOrInsertFunction(
      (ir::intrinsic::fastMathPrefix + function).str(), type(), type());
  describeOp(*cast<Function>(callee.getCallee()));
  return {builder(), builder().CreateCall(callee, value_)};
}

Term Term::convert(Instruction::CastOps conversion, Type* to) const {
  return folded(builder().CreateCast(conversion, value_, to));
}

Term Term::field(ir::BitField bits) const {
  return shiftedOut(bits.first).convert(Instruction::Trunc, builder().getInt32Ty()) & bits.mask();
}

Term Term::operator[](unsigned element) const { return folded(builder().CreateExtractElement(value_, element)); }

Term Term::choose(Term ifTrue, Operand ifFalse) const {
  if (isKnown()) return is(0) ? ifTrue.like(ifFalse) : ifTrue;
  return folded(builder().CreateSelect(value_, ifTrue.value_, ifFalse.as(ifTrue.type())));
}

Term pick(Term position, ArrayRef<Term> terms) {
  Term picked = terms.back();
  for (const auto [index, term] : enumerate(terms.drop_back())) picked = (position == index).choose(term, picked);
  return picked;
}

Terms branch(Term condition, function_ref<Terms()> then, function_ref<Terms()> otherwise) {
  const auto valuesOf = [](const Terms& terms) { return Results(map_range(terms, std::mem_fn(&Term::value))); };
  Terms merged;
  for (Value* value : buildIfElse(
           condition.builder(), condition.value(), Odds::Likely, [&] { return valuesOf(then()); },
           [&] { return valuesOf(otherwise()); }))
    merged.emplace_back(condition.builder(), value);
  return merged;
}

Terms repeat(Term count, Terms state, function_ref<Terms(Term, Terms)> body) {
  if (const auto* known = dyn_cast<ConstantInt>(count.value())) {
    for (unsigned turn = 0; turn < known->getZExtValue(); ++turn) state = body(count.like(turn), state);
    return state;
  }
  IRBuilder<>& builder = count.builder();
  const DebugLoc line = builder.getCurrentDebugLocation();
  Instruction* rest = &*builder.GetInsertPoint();
  BasicBlock *before = rest->getParent(), *header = before->splitBasicBlock(rest),
             *after = header->splitBasicBlock(rest);
  Instruction* end = header->getTerminator();
  builder.SetInsertPoint(end);
  builder.SetCurrentDebugLocation(line);
  state.push_back(count.like(0));
  Terms carried;
  for (const Term& initial : state) {
    PHINode* phi = builder.CreatePHI(initial.value()->getType(), 2);
    phi->addIncoming(initial.value(), before);
    // Until the body is there, nothing may take the value for its first one.
    phi->addIncoming(new FreezeInst(PoisonValue::get(phi->getType()), "", before->getTerminator()->getIterator()),
                     header);
    carried.emplace_back(builder, phi);
  }
  state = body(carried.back(), Terms(drop_end(carried)));
  state.push_back(carried.back() + 1);
  builder.CreateCondBr((state.back() < count).value(), header, after);
  for (auto [phi, next] : zip_equal(header->phis(), state)) {
    phi.setIncomingValue(1, next.value());
    phi.setIncomingBlock(1, end->getParent());
  }
  end->eraseFromParent();
  builder.SetInsertPoint(rest);
  state.pop_back();
  return state;
}

Value* vectorOf(ArrayRef<Term> elements) {
  Value* vector = PoisonValue::get(FixedVectorType::get(elements[0].value()->getType(), elements.size()));
  for (const auto [index, element] : enumerate(elements))
    vector = element.builder().CreateInsertElement(vector, element.value(), index);
  return vector;
}

} // namespace metalloid::passes
