#include "cpu/codegen/widener.hpp"

#include "passes/lockstep/expand_simd.hpp"
#include "passes/primitives.hpp"
#include "support/error.hpp"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

Value* shuffle(Widener& widener, Value* value, Value* source) {
  IRBuilder<>& builder = widener.builder;
  Value* values = widener.wide(value);
  if (!widener.uniformity.varies(source))
    return builder.CreateExtractElement(values, builder.CreateAnd(source, widener.lanes - 1));
  if (const LanePattern& pattern = widener.patterns.of(source);
      pattern.baseZeros == LanePattern::zeroBase && pattern.isCertain()) {
    SmallVector<int> order;
    for (const int64_t lane : ArrayRef(pattern.offsets).take_front(widener.lanes))
      order.push_back(int(lane & (widener.lanes - 1)));
    return builder.CreateShuffleVector(values, order);
  }
  Value* sources = builder.CreateAnd(builder.CreateFreeze(widener.wide(source)), widener.lanes - 1);
  Value* addresses = builder.CreateGEP(builder.getInt32Ty(), widener.spill(values, 0), sources);
  return builder.CreateMaskedGather(values->getType(), addresses, Align(4));
}

// Halving the vector pairs the lanes as a butterfly does.
Value* reduce(IRBuilder<>& builder, ir::Reduction reduction, Value* values) {
  for (unsigned half = lengthOf(values) / 2; half > 0; half /= 2)
    values = combine(builder, reduction, builder.CreateShuffleVector(values, createSequentialMask(0, half, 0)),
                     builder.CreateShuffleVector(values, createSequentialMask(half, half, 0)));
  return builder.CreateExtractElement(values, uint64_t(0));
}

} // namespace

Parts widenCollective(Widener& widener, CallInst& call) {
  Value* operand = call.getArgOperand(0);
  switch (opOf(&call)) {
  case Op::Any: return {widener.holdsInAny(operand)};
  case Op::Ballot: return {widener.laneBits(operand)};
  case Op::Shuffle: return {shuffle(widener, operand, call.getArgOperand(1))};
  case Op::Reduce: return {reduce(widener.builder, ir::Reduction(constantOperand(call, 1)), widener.wide(operand))};
  case Op::MayHold: return {widenMayHold(widener, operand)};
  case Op::Observe: return widenObserve(widener, call);
  default: internalError("a SIMD function was not expanded");
  }
}

} // namespace metalloid::cpu
