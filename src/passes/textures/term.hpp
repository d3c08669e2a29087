// Arithmetic that emits itself. What is known folds away as it is written, branches and loops included, so that one
// description gives both the code for a known format and the code for any.
#pragma once

#include "ir/texture.hpp"

#include <llvm/IR/IRBuilder.h>

namespace metalloid::passes {

class Term;

// A term, or a number that takes the type of the term beside it.
class Operand {
public:
  Operand(const Term& term); // NOLINT(google-explicit-constructor)
  template <class Number>
    requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  Operand(Number number) : number_(double(number)) {} // NOLINT(google-explicit-constructor)

  llvm::Value* as(llvm::Type* type) const;

private:
  llvm::Value* value_ = nullptr;
  double number_ = 0;
};

// A bool, a signed integer or a float.
class Term {
public:
  Term() = default;
  Term(llvm::IRBuilder<>& builder, llvm::Value* value) : builder_(&builder), value_(value) {}

  llvm::IRBuilder<>& builder() const { return *builder_; }
  llvm::Value* value() const { return value_; }
  bool isKnown() const { return llvm::isa<llvm::Constant>(value_); }
  bool is(Operand number) const { return value_ == number.as(type()); }

  Term like(Operand number) const { return {builder(), number.as(type())}; }
  Term integer(Operand number) const { return {builder(), number.as(builder().getInt32Ty())}; }
  Term real(Operand number) const { return {builder(), number.as(builder().getFloatTy())}; }

  Term operator+(Operand other) const { return binary(Opcode::Add, Opcode::FAdd, other); }
  Term operator-(Operand other) const { return binary(Opcode::Sub, Opcode::FSub, other); }
  Term operator*(Operand other) const { return binary(Opcode::Mul, Opcode::FMul, other); }
  Term operator/(Operand other) const { return binary(Opcode::UDiv, Opcode::FDiv, other); }
  Term operator&(Operand other) const { return binary(Opcode::And, Opcode::And, other); }
  Term operator|(Operand other) const { return binary(Opcode::Or, Opcode::Or, other); }
  Term operator&&(Operand other) const { return *this & other; }
  Term operator||(Operand other) const { return *this | other; }
  Term operator<<(Operand count) const { return binary(Opcode::Shl, Opcode::Shl, count); }
  Term operator>>(Operand count) const { return binary(Opcode::AShr, Opcode::AShr, count); }
  Term shiftedOut(Operand count) const { return binary(Opcode::LShr, Opcode::LShr, count); }
  Term operator-() const;
  Term operator!() const { return binary(Opcode::Xor, Opcode::Xor, -1); }

  Term operator==(Operand other) const { return compare(Test::ICMP_EQ, Test::FCMP_OEQ, other); }
  Term operator!=(Operand other) const { return compare(Test::ICMP_NE, Test::FCMP_UNE, other); }
  Term operator<(Operand other) const { return compare(Test::ICMP_SLT, Test::FCMP_OLT, other); }
  Term operator>(Operand other) const { return compare(Test::ICMP_SGT, Test::FCMP_OGT, other); }
  Term operator>=(Operand other) const { return compare(Test::ICMP_SGE, Test::FCMP_OGE, other); }
  Term isBelow(Operand end) const { return compare(Test::ICMP_ULT, Test::FCMP_OLT, end); } // and not negative

  // this * factor + addend. Floats may be rounded just once, and integers must not overflow.
  Term multiplyAdd(Operand factor, Operand addend) const;
  // These skip a NaN.
  Term min(Operand other) const;
  Term max(Operand other) const;
  Term clamp(Operand least, Operand most) const { return max(least).min(most); }
  Term apply(llvm::Intrinsic::ID function) const;
  Term approximate(llvm::StringRef function) const; // one of the fast math functions

  Term convert(llvm::Instruction::CastOps conversion, llvm::Type* to) const;
  Term toFloat() const { return convert(llvm::Instruction::SIToFP, builder().getFloatTy()); }
  Term toInteger() const { return convert(llvm::Instruction::FPToSI, builder().getInt32Ty()); } // it must fit
  Term asFloat() const { return convert(llvm::Instruction::BitCast, builder().getFloatTy()); }
  Term asInteger() const { return convert(llvm::Instruction::BitCast, builder().getInt32Ty()); }
  Term field(ir::BitField bits) const; // of a word of 64 bits
  Term operator[](unsigned element) const;

  Term choose(Term ifTrue, Operand ifFalse) const;

private:
  using Opcode = llvm::Instruction::BinaryOps;
  using Test = llvm::CmpInst::Predicate;

  llvm::Type* type() const { return value_->getType(); }
  Term folded(llvm::Value* made) const;
  Term binary(Opcode ofIntegers, Opcode ofFloats, Operand other) const;
  Term compare(Test ofIntegers, Test ofFloats, Operand other) const;

  llvm::IRBuilder<>* builder_ = nullptr;
  llvm::Value* value_ = nullptr;
};

using Terms = llvm::SmallVector<Term, 4>;

// The term at that position, or the last one.
Term pick(Term position, llvm::ArrayRef<Term> terms);

Terms branch(Term condition, llvm::function_ref<Terms()> then, llvm::function_ref<Terms()> otherwise);

// Passes `state` through the body `count` times, which is at least once. It is written out if the count is known.
Terms repeat(Term count, Terms state, llvm::function_ref<Terms(Term turn, Terms state)> body);

llvm::Value* vectorOf(llvm::ArrayRef<Term> elements);

} // namespace metalloid::passes
