#include "cpu/codegen/reciprocal_root.hpp"

#include "passes/primitives.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

Value* estimate(IRBuilder<>& builder, Value* x, const Target& target) {
  const unsigned width = target.hasAvx512 ? 16 : 8;
  SmallVector<Value*> pieces;
  for (unsigned first = 0; first < ir::simdWidth; first += width) {
    Value* piece = builder.CreateShuffleVector(x, createSequentialMask(first, width, 0));
    pieces.push_back(target.hasAvx512 ? builder.CreateIntrinsic(Intrinsic::x86_avx512_rsqrt14_ps_512,
                                                                {piece, piece, builder.getInt16(0xFFFF)})
                                      : builder.CreateIntrinsic(Intrinsic::x86_avx_rsqrt_ps_256, {piece}));
  }
  return concatenateVectors(builder, pieces);
}

Value* refine(IRBuilder<>& builder, Value* x, Value* guess, const Target& target) {
  const auto constant = [&](double value) { return ConstantFP::get(x->getType(), value); };
  const auto fma = [&](Value* a, Value* b, Value* c) {
    return builder.CreateIntrinsic(x->getType(), Intrinsic::fma, {a, b, c});
  };
  Value* error = fma(builder.CreateFNeg(builder.CreateFMul(x, guess)), guess, constant(1));
  // At zero and infinity the guess is exact and the error is NaN.
  error = builder.CreateSelect(builder.CreateFCmpOLT(error, constant(1)), error, constant(1));
  // A guess of 14 bits needs no second-order term.
  Value* slope = target.hasAvx512 ? static_cast<Value*>(constant(0.5)) : fma(error, constant(0.375), constant(0.5));
  return fma(guess, builder.CreateFMul(error, slope), guess);
}

} // namespace

void markFastReciprocalRoots(Function& function) {
  for (CallInst* call : callsOf(function, Op::Math)) {
    if (call->getCalledFunction()->getName() != (ir::intrinsic::fastMathPrefix + Twine("rsqrt")).str()) continue;
    IRBuilder<> builder(call);
    builder.getFastMathFlags().setApproxFunc();
    Value* root = builder.CreateUnaryIntrinsic(Intrinsic::sqrt, call->getArgOperand(0));
    call->replaceAllUsesWith(builder.CreateFDiv(ConstantFP::get(call->getType(), 1), root));
    call->eraseFromParent();
  }
}

void estimateReciprocalRoots(Function& function, const Target& target) {
  using namespace PatternMatch;
  if (!target.hasAvx2) return;
  for (Instruction& division : instructions(function)) {
    Value* x = nullptr;
    if (!match(&division, m_FDiv(m_FPOne(), m_Sqrt(m_Value(x)))) || !division.hasApproxFunc() ||
        !cast<Instruction>(division.getOperand(1))->hasApproxFunc() ||
        x->getType() != FixedVectorType::get(Type::getFloatTy(function.getContext()), ir::simdWidth))
      continue;
    IRBuilder<> builder(&division);
    division.replaceAllUsesWith(refine(builder, x, estimate(builder, x, target), target));
  }
}

} // namespace metalloid::cpu
