// The ops that only an instrumented kernel has.
#include "cpu/codegen/widener.hpp"

#include "ir/observer.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

enum Operand : unsigned { observerOperand, eventOperand, flagOperand, predictableOperand, firstOtherOperand };

// For shorter runs, a whole vector is less work than a scalar for each.
constexpr unsigned minRunLength = 8;

// Inactive lanes may hold poison, which a logical `and` keeps out.
Value* activeLanesWith(Widener& widener, Value* condition) {
  Value* lanes = widener.wide(condition);
  if (widener.predicate) lanes = widener.builder.CreateLogicalAnd(widener.mask(), lanes);
  return widener.builder.CreateBitCast(lanes, widener.builder.getInt32Ty());
}

Value* inLane(Widener& widener, Value* value, unsigned lane) {
  return widener.patterns.evaluate(widener.builder, value, widener.builder.getInt32(lane));
}

class Observation {
public:
  Observation(Widener& widener, CallInst& call)
      : widener_(widener), builder_(widener.builder), call_(call), observer_(call.getArgOperand(observerOperand)),
        simdgroup_(createOp(builder_, Op::Simdgroup, builder_.getInt32Ty())),
        active_(activeLanesWith(widener, builder_.getTrue())) {}

  Parts run() {
    if (call_.getArgOperand(predictableOperand) == builder_.getFalse()) return notify();
    if (call_.arg_size() == firstOtherOperand || !isCompared(call_.getArgOperand(firstOtherOperand)))
      return buildIfElse(
          builder_, builder_.CreateIsNotNull(unpredictableLanes()), Odds::Rare, [&] { return notify(); },
          [&] { return zero(); });
    Value* last = field(observer_, offsetof(ir::Observer, last));
    Value* expected = builder_.CreateLoad(builder_.getPtrTy(), builder_.CreateLoad(builder_.getPtrTy(), last));
    static_assert(offsetof(ir::ExpectedEvent, next) == 0);
    const auto pass = [&] {
      builder_.CreateStore(expected, last);
      return zero();
    };
    return passes::buildIfElse(widener_.builder, matches(expected), passes::Odds::Likely, pass,
                               [&] { return notify(); });
  }

private:
  bool varies() const { return widener_.uniformity.varies(&call_); }
  Parts zero() const {
    return {Constant::getNullValue(varies() ? widener_.wideType(call_.getType()) : call_.getType())};
  }
  Value* unpredictableLanes() {
    return builder_.CreateXor(activeLanesWith(widener_, call_.getArgOperand(predictableOperand)), active_);
  }
  Value* field(Value* record, size_t offset) { return builder_.CreatePtrAdd(record, builder_.getInt64(offset)); }
  static bool isCompared(const Value* operand) { return operand->getType()->isIntegerTy(16); }

  Value* lanesOf(Value* operand) {
    const LanePattern& pattern = widener_.patterns.of(operand);
    if (!isCompared(operand) || pattern.runLength < minRunLength || !pattern.isCertain())
      return builder_.CreateFreeze(widener_.wide(operand));
    SmallVector<Value*> runs;
    for (unsigned first = 0; first < ir::simdWidth; first += pattern.runLength) {
      SmallVector<uint16_t> steps;
      for (const int64_t offset : ArrayRef(pattern.offsets).slice(first, pattern.runLength))
        steps.push_back(offset - pattern.offsets[first]);
      runs.push_back(builder_.CreateAdd(builder_.CreateVectorSplat(steps.size(), inLane(widener_, operand, first)),
                                        ConstantDataVector::get(call_.getContext(), steps)));
    }
    return runs.size() == 1 ? runs[0] : concatenateVectors(builder_, runs);
  }

  Value* matches(Value* event) {
    Value* key = builder_.CreateAdd(
        builder_.CreateMul(call_.getArgOperand(eventOperand), builder_.getInt32(ir::maxSimdgroups)), simdgroup_);
    Value* differences = unpredictableLanes();
    for (auto [word, offset] :
         {std::pair(key, offsetof(ir::ExpectedEvent, key)), {active_, offsetof(ir::ExpectedEvent, active)}})
      differences = builder_.CreateOr(
          builder_.CreateXor(word, builder_.CreateLoad(word->getType(), field(event, offset))), differences);
    Value* values = lanesOf(call_.getArgOperand(firstOtherOperand));
    Value* expected =
        builder_.CreateAlignedLoad(values->getType(), field(event, offsetof(ir::ExpectedEvent, values)), Align(8));
    return builder_.CreateAnd(builder_.CreateIsNull(differences),
                              builder_.CreateAndReduce(builder_.CreateICmpEQ(values, expected)));
  }

  Parts notify() {
    const DataLayout& layout = call_.getDataLayout();
    Type* results = widener_.wideType(call_.getType());
    SmallVector<std::pair<Value*, uint64_t>> operands;
    uint64_t size = layout.getTypeStoreSize(results);
    for (Value* operand : drop_begin(call_.args(), firstOtherOperand)) {
      Value* values = lanesOf(operand);
      if (isCompared(operand)) values = builder_.CreateZExt(values, widener_.wideType(builder_.getInt64Ty()));
      operands.emplace_back(values, size);
      size += layout.getTypeStoreSize(values->getType());
    }
    Value* lanes = builder_.CreateLoad(builder_.getPtrTy(), field(observer_, offsetof(ir::Observer, lanes)));
    for (auto [values, offset] : operands) builder_.CreateAlignedStore(values, field(lanes, offset), Align(64));

    Value* flagged = activeLanesWith(widener_, call_.getArgOperand(flagOperand));
    const SmallVector<Value*> arguments{observer_, call_.getArgOperand(eventOperand), simdgroup_, active_, flagged};
    const auto types = map_to_vector(arguments, [](Value* argument) { return argument->getType(); });
    builder_.CreateCall(FunctionType::get(builder_.getVoidTy(), types, false),
                        builder_.CreateLoad(builder_.getPtrTy(), observer_), arguments);

    if (varies()) return {builder_.CreateAlignedLoad(results, lanes, Align(64))};
    Value* first = builder_.CreateBinaryIntrinsic(Intrinsic::cttz, active_, builder_.getTrue());
    return {builder_.CreateLoad(call_.getType(), widener_.elementAddress(lanes, call_.getType(), first))};
  }

  Widener& widener_;
  IRBuilder<>& builder_;
  CallInst& call_;
  Value *observer_, *simdgroup_, *active_;
};

} // namespace

// A comparison with a uniform limit fails in a whole run of lanes if it does at both ends, with no wrap between them.
Value* widenMayHold(Widener& widener, Value* condition) {
  IRBuilder<>& builder = widener.builder;
  if (!widener.uniformity.varies(condition)) return builder.CreateFreeze(condition);
  auto* test = dyn_cast<ICmpInst>(condition);
  Value* index = test ? test->getOperand(widener.uniformity.varies(test->getOperand(1))) : nullptr;
  if (!test || test->isEquality() || widener.patterns.of(index).runLength < minRunLength ||
      all_of(test->operands(), [&](Value* side) { return widener.uniformity.varies(side); }))
    return builder.CreateIsNotNull(builder.CreateFreeze(activeLanesWith(widener, condition)));

  const LanePattern& pattern = widener.patterns.of(index);
  Value* may = builder.CreateNot(widener.patterns.createCheck(builder, pattern));
  for (unsigned first = 0; first < ir::simdWidth; first += pattern.runLength) {
    const auto run = ArrayRef(pattern.offsets).slice(first, pattern.runLength);
    const auto [lowest, highest] = std::minmax_element(run.begin(), run.end());
    const unsigned low = first + (lowest - run.begin()), high = first + (highest - run.begin());
    Value* wraps = builder.CreateICmp(test->isSigned() ? ICmpInst::ICMP_SGT : ICmpInst::ICMP_UGT,
                                      inLane(widener, index, low), inLane(widener, index, high));
    may = builder.CreateOr({may, wraps, inLane(widener, test, low), inLane(widener, test, high)});
  }
  return builder.CreateFreeze(may);
}

Parts widenObserve(Widener& widener, CallInst& call) { return Observation(widener, call).run(); }

} // namespace metalloid::cpu
