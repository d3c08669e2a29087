#include "cpu/codegen/widener.hpp"

#include "cpu/codegen/addresses.hpp"
#include "cpu/codegen/tally_atomics.hpp"
#include "passes/lockstep/expand_simd.hpp"
#include "passes/primitives.hpp"

#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

// One host thread runs a whole threadgroup, so an atomic on its memory needs no lock.
void relaxIfScratch(Instruction& atomic, bool isScratch) {
  if (!isScratch) return;
  if (auto* update = dyn_cast<AtomicRMWInst>(&atomic))
    lowerAtomicRMWInst(update);
  else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&atomic))
    lowerAtomicCmpXchgInst(exchange);
}

Value* reduceLanes(IRBuilder<>& builder, ir::Reduction reduction, Value* values) {
  switch (reduction) {
  case ir::Reduction::Min:
  case ir::Reduction::UMin: return builder.CreateIntMinReduce(values, reduction == ir::Reduction::Min);
  case ir::Reduction::Max:
  case ir::Reduction::UMax: return builder.CreateIntMaxReduce(values, reduction == ir::Reduction::Max);
  case ir::Reduction::And: return builder.CreateAndReduce(values);
  case ir::Reduction::Or: return builder.CreateOrReduce(values);
  case ir::Reduction::Xor: return builder.CreateXorReduce(values);
  default: return builder.CreateAddReduce(values);
  }
}

} // namespace

Parts widenAtomic(Widener& widener, Instruction& atomic) {
  IRBuilder<>& builder = widener.builder;
  Use& address = *addressUse(atomic);
  const bool isScratch = pointsToScratch(address) || pointsToTally(address);
  if (isScratch && isa<LoadInst, StoreInst>(atomic)) return widenAccess(widener, atomic);
  if (!widener.uniformity.varies(address)) {
    if (isa<LoadInst>(atomic)) return widener.partsOf(builder.Insert(atomic.clone()));
    if (const auto reduction = mergingOf(atomic)) {
      Value* values = widener.wide(atomic.getOperand(1));
      if (Value* mask = widener.mask())
        values = builder.CreateSelect(mask, values, identityOf(*reduction, values->getType()));
      Value* merged = reduceLanes(builder, *reduction, values);
      Instruction* once = builder.Insert(atomic.clone());
      once->setOperand(1, merged);
      relaxIfScratch(*once, isScratch);
      return {};
    }
  }

  const auto addressOf = laneAddresses(widener, address);
  SmallVector<Value*, 3> operands;
  for (Use& operand : atomic.operands())
    operands.push_back(&operand == &address || !widener.uniformity.varies(operand)
                           ? nullptr
                           : widener.spill(widener.wide(operand), 1 + operand.getOperandNo()));
  // A flag takes a byte in memory.
  SmallVector<Type*, 2> types;
  if (!atomic.use_empty())
    for (Type* scalar : Widener::scalarsIn(atomic.getType()))
      types.push_back(scalar->isIntegerTy(1) ? builder.getInt8Ty() : scalar);
  const auto results = [&](unsigned index) { return widener.temporary(widener.wideType(types[index]), 4 + index); };

  widener.forEachActiveLane(
      [&](Value* lane) {
        Instruction* copy = atomic.clone();
        for (auto [operand, memory] : zip_equal(copy->operands(), operands))
          if (memory)
            operand = builder.CreateLoad(operand->getType(), widener.elementAddress(memory, operand->getType(), lane));
        addressUse(*copy)->set(addressOf(lane));
        builder.Insert(copy);
        for (auto [index, type] : enumerate(types)) {
          Value* result = types.size() == 1 ? copy : builder.CreateExtractValue(copy, index);
          builder.CreateStore(builder.CreateZExt(result, type), widener.elementAddress(results(index), type, lane));
        }
        relaxIfScratch(*copy, isScratch);
      },
      /*isShort=*/isScratch);

  Parts parts;
  for (auto [index, type] : enumerate(types))
    parts.push_back(builder.CreateAlignedLoad(widener.wideType(type), results(index), Align(64)));
  if (parts.size() == 2) parts[1] = builder.CreateTrunc(parts[1], widener.wideType(builder.getInt1Ty()));
  return parts;
}

} // namespace metalloid::cpu
