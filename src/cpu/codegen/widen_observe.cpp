#include "cpu/codegen/widener.hpp"

#include "passes/primitives.hpp"

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {

Parts widenObserve(Widener& widener, CallInst& call) {
  IRBuilder<>& builder = widener.builder;
  const DataLayout& layout = call.getDataLayout();
  Type* results = Widener::wideType(call.getType());
  SmallVector<std::pair<Value*, uint64_t>> operands;
  uint64_t size = layout.getTypeStoreSize(results);
  for (Value* operand : drop_begin(call.args(), 3)) {
    operands.emplace_back(builder.CreateFreeze(widener.wide(operand)), size);
    size += layout.getTypeStoreSize(operands.back().first->getType());
  }
  Value* lanes = widener.temporary(ArrayType::get(builder.getInt8Ty(), size), 0);
  for (auto [values, offset] : operands)
    builder.CreateAlignedStore(values, builder.CreatePtrAdd(lanes, builder.getInt64(offset)), Align(64));

  Value* observer = call.getArgOperand(0);
  Value* active = widener.predicate ? widener.laneBits(widener.predicate) : builder.getInt32(~0U);
  Value* flagged = builder.CreateBitCast(builder.CreateFreeze(widener.wide(call.getArgOperand(2))), active->getType());
  Value* simdgroup = createOp(builder, Op::Simdgroup, builder.getInt32Ty());
  const SmallVector<Value*> arguments{
      observer, call.getArgOperand(1), simdgroup, active, builder.CreateAnd(flagged, active), lanes};
  const auto types = map_to_vector(arguments, [](Value* argument) { return argument->getType(); });
  builder.CreateCall(FunctionType::get(builder.getVoidTy(), types, false),
                     builder.CreateLoad(builder.getPtrTy(), observer), arguments);

  if (widener.uniformity.varies(&call)) return {builder.CreateAlignedLoad(results, lanes, Align(64))};
  Value* first = builder.CreateBinaryIntrinsic(Intrinsic::cttz, active, builder.getTrue());
  return {builder.CreateLoad(call.getType(), widener.elementAddress(lanes, call.getType(), first))};
}

} // namespace metalloid::cpu
