#include "cpu/codegen/reciprocal_root.hpp"

#include "cpu/codegen/widener.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

Value* estimate(IRBuilder<>& builder, Value* x, const Target& target) {
  const unsigned width = target.vectorBytes / sizeof(float);
  SmallVector<Value*> pieces;
  for (unsigned first = 0; first < lengthOf(x); first += width) {
    Value* piece = builder.CreateShuffleVector(x, createSequentialMask(first, width, 0));
    pieces.push_back(target.estimateReciprocalRoot(builder, piece));
  }
  return concatenate(builder, pieces);
}

// One step of Newton's method.
Value* refine(IRBuilder<>& builder, Value* x, Value* guess) {
  const auto constant = [&](double value) { return ConstantFP::get(x->getType(), value); };
  const auto fma = [&](Value* a, Value* b, Value* c) {
    return builder.CreateIntrinsic(x->getType(), Intrinsic::fma, {a, b, c});
  };
  Value* error = fma(builder.CreateFNeg(builder.CreateFMul(x, guess)), guess, constant(1));
  // At zero and infinity the guess is exact and the error is NaN.
  error = builder.CreateSelect(builder.CreateFCmpOLT(error, constant(1)), error, constant(1));
  return fma(builder.CreateFMul(guess, constant(0.5)), error, guess);
}

} // namespace

void markFastReciprocalRoots(Function& function) {
  for (CallInst* call : callsOf(function, Op::Math)) {
    if (call->getCalledFunction()->getName() != (ir::intrinsic::fastMathPrefix + Twine("rsqrt")).str()) continue;
    IRBuilder<> builder(call);
    builder.getFastMathFlags().setApproxFunc();
    Value* root = builder.CreateUnaryIntrinsic(Intrinsic::sqrt, call->getArgOperand(0));
    replaceAndErase(*call, builder.CreateFDiv(ConstantFP::get(call->getType(), 1), root));
  }
}

void estimateReciprocalRoots(Function& function, const Target& target) {
  using namespace PatternMatch;

  for (Instruction& division : instructions(function)) {
    Value* x = nullptr;
    if (!match(&division, m_FDiv(m_FPOne(), m_Sqrt(m_Value(x)))) || !division.hasApproxFunc() ||
        !cast<Instruction>(division.getOperand(1))->hasApproxFunc() || !x->getType()->isVectorTy() ||
        !x->getType()->getScalarType()->isFloatTy())
      continue;
    IRBuilder<> builder(&division);
    division.replaceAllUsesWith(refine(builder, x, estimate(builder, x, target)));
  }
}

} // namespace metalloid::cpu
