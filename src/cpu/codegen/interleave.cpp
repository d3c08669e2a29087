#include "cpu/codegen/interleave.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace metalloid::cpu {
namespace {

constexpr unsigned maxDepth = 8;

Value* commonSource(const Widener& widener, const Parts& parts) {
  Value* source = widener.interleavedSources.lookup(parts[0]).first;
  if (!source || lengthOf(source) != parts.size() * widener.lanes) return nullptr;
  // With two or four components, a swizzle is one instruction.
  const bool maySwizzle = parts.size() == 2 || parts.size() == 4;
  for (auto [index, part] : enumerate(parts))
    if (const auto [from, component] = widener.interleavedSources.lookup(part);
        from != source || (component != index && !maySwizzle))
      return nullptr;
  return source;
}

bool areSplats(const Parts& parts) {
  return all_of(parts, [](Value* part) { return getSplatValue(part) != nullptr; });
}

Parts operandsAt(const Parts& parts, unsigned index) {
  return Parts(map_to_vector(parts, [&](Value* part) { return cast<Instruction>(part)->getOperand(index); }));
}

unsigned operandCount(const Instruction& operation) { return operation.getNumOperands() - isa<CallInst>(operation); }

bool canRedo(const Widener& widener, const Parts& parts, unsigned depth) {
  if (commonSource(widener, parts) || areSplats(parts)) return true;
  auto* first = dyn_cast<Instruction>(parts[0]);
  if (!first || depth == maxDepth || !isa<BinaryOperator, UnaryOperator, CastInst, IntrinsicInst>(first) ||
      first->mayReadOrWriteMemory())
    return false;
  const auto isAlike = [&](Value* part) {
    auto* other = dyn_cast<Instruction>(part);
    return other && other->isSameOperationAs(first) &&
           (!isa<CallInst>(first) ||
            cast<CallInst>(other)->getCalledOperand() == cast<CallInst>(first)->getCalledOperand());
  };
  return all_of(parts, isAlike) && all_of(seq(operandCount(*first)), [&](unsigned index) {
           auto* type = dyn_cast<FixedVectorType>(first->getOperand(index)->getType());
           return type && type->getNumElements() == widener.lanes &&
                  canRedo(widener, operandsAt(parts, index), depth + 1);
         });
}

Value* redo(Widener& widener, const Parts& parts) {
  IRBuilder<>& builder = widener.builder;
  Type* scalar = parts[0]->getType()->getScalarType();
  const unsigned length = parts.size() * widener.lanes;
  if (Value* source = commonSource(widener, parts))
    return builder.CreateShuffleVector(source, map_to_vector(seq(length), [&](unsigned index) {
                                         const unsigned component = index % parts.size();
                                         return int(index - component +
                                                    widener.interleavedSources.lookup(parts[component]).second);
                                       }));
  if (areSplats(parts)) {
    Value* one = PoisonValue::get(FixedVectorType::get(scalar, parts.size()));
    for (auto [index, part] : enumerate(parts)) one = builder.CreateInsertElement(one, getSplatValue(part), index);
    return builder.CreateShuffleVector(
        one, map_to_vector(seq(length), [&](unsigned index) { return int(index % parts.size()); }));
  }
  auto* first = cast<Instruction>(parts[0]);
  const auto operands =
      map_to_vector(seq(operandCount(*first)), [&](unsigned index) { return redo(widener, operandsAt(parts, index)); });
  Type* type = FixedVectorType::get(scalar, length);
  Instruction* result = nullptr;
  if (auto* call = dyn_cast<IntrinsicInst>(first)) {
    result = builder.CreateIntrinsic(type, call->getIntrinsicID(), operands);
  } else {
    result = builder.Insert(first->clone());
    result->mutateType(type);
    for (auto [index, operand] : enumerate(operands)) result->setOperand(index, operand);
  }
  for (Value* part : parts) result->andIRFlags(part);
  return result;
}

} // namespace

Parts deinterleave(IRBuilder<>& builder, Value* interleaved, unsigned count) {
  if (count == 1) return {interleaved};
  return Parts(map_to_vector(seq(count), [&](unsigned index) {
    return builder.CreateShuffleVector(interleaved, createStrideMask(index, count, lengthOf(interleaved) / count));
  }));
}

bool needsNoShuffle(const Widener& widener, const Parts& parts) { return canRedo(widener, parts, 0); }

Value* interleave(Widener& widener, const Parts& parts) {
  IRBuilder<>& builder = widener.builder;
  if (parts.size() == 1) return parts[0];
  if (needsNoShuffle(widener, parts)) return redo(widener, parts);
  return builder.CreateShuffleVector(concatenateVectors(builder, parts),
                                     createInterleaveMask(widener.lanes, parts.size()));
}

} // namespace metalloid::cpu
