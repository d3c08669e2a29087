#include "cpu/codegen/widener.hpp"

#include "passes/expand_simd.hpp"
#include "passes/primitives.hpp"
#include "support/error.hpp"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

using Order = SmallVector<int, ir::simdWidth>;

Value* shuffle(Widener& widener, Value* value, Value* source) {
  IRBuilder<>& builder = widener.builder;
  Value* values = widener.wide(value);
  if (!widener.uniformity.varies(source))
    return builder.CreateExtractElement(values, builder.CreateAnd(source, ir::simdWidth - 1));
  if (const LanePattern& pattern = widener.patterns.of(source);
      pattern.baseZeros == LanePattern::zeroBase && pattern.isCertain()) {
    Order order;
    for (const int64_t lane : pattern.offsets) order.push_back(int(lane & (ir::simdWidth - 1)));
    return builder.CreateShuffleVector(values, order);
  }
  Value* sources = builder.CreateAnd(builder.CreateFreeze(widener.wide(source)), ir::simdWidth - 1);
  Value* addresses = builder.CreateGEP(builder.getInt32Ty(), widener.spill(values, 0), sources);
  return builder.CreateMaskedGather(values->getType(), addresses, Align(4));
}

// Halving the vector pairs the lanes as a butterfly does.
Value* reduce(IRBuilder<>& builder, ir::Reduction reduction, Value* values) {
  for (unsigned half = ir::simdWidth / 2; half > 0; half /= 2)
    values = combine(builder, reduction, builder.CreateShuffleVector(values, createSequentialMask(0, half, 0)),
                     builder.CreateShuffleVector(values, createSequentialMask(half, half, 0)));
  return builder.CreateExtractElement(values, uint64_t(0));
}

Parts multiplyMatrices(Widener& widener, CallInst& call) {
  IRBuilder<>& builder = widener.builder;
  const auto element = [&](unsigned matrix, unsigned which) {
    return widener.wide(call.getArgOperand(2 * matrix + which));
  };
  Parts sums{element(2, 0), element(2, 1)};
  for (unsigned step = 0; step < 8; ++step) {
    Order inRow, inColumn;
    for (unsigned lane = 0; lane < ir::simdWidth; ++lane) {
      inRow.push_back(ir::matrixLane(ir::matrixRow(lane), step));
      inColumn.push_back(ir::matrixLane(step, ir::matrixColumn(lane)));
    }
    Value* left = builder.CreateShuffleVector(element(0, step % 2), inRow);
    for (auto [which, sum] : enumerate(sums))
      sum = builder.CreateIntrinsic(sum->getType(), Intrinsic::fmuladd,
                                    {left, builder.CreateShuffleVector(element(1, which), inColumn), sum});
  }
  return sums;
}

} // namespace

Parts widenCollective(Widener& widener, CallInst& call) {
  Value* operand = call.getArgOperand(0);
  switch (opOf(&call)) {
  case Op::Any: return {widener.holdsInAny(operand)};
  case Op::Ballot: return {widener.laneBits(operand)};
  case Op::Shuffle: return {shuffle(widener, operand, call.getArgOperand(1))};
  case Op::Reduce: return {reduce(widener.builder, ir::Reduction(constantOperand(call, 1)), widener.wide(operand))};
  case Op::MatrixMultiply: return multiplyMatrices(widener, call);
  case Op::Observe: return widenObserve(widener, call);
  default: internalError("a SIMD function was not expanded");
  }
}

} // namespace metalloid::cpu
