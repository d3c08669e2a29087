#include "cpu/codegen/widener.hpp"

#include "support/error.hpp"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace metalloid::cpu {
namespace {

unsigned memberCount(Type* type) {
  if (auto* vector = dyn_cast<FixedVectorType>(type)) return vector->getNumElements();
  return type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
}

} // namespace

Widener::Widener(Function& function, const Target& target)
    : function(function), target(target), lanes(passes::laneCountOf(function)), uniformity(function),
      patterns(uniformity, function.getDataLayout(), /*guesses=*/true), builder(function.getContext()) {}

SmallVector<Type*, 4> Widener::scalarsIn(Type* type) {
  if (!type->isAggregateType() && !type->isVectorTy()) return {type};
  SmallVector<Type*, 4> scalars;
  for (unsigned index = 0; index < memberCount(type); ++index)
    scalars.append(scalarsIn(type->getContainedType(type->isStructTy() ? index : 0)));
  return scalars;
}

Parts Widener::partsOf(Value* value) {
  if (uniformity.varies(value)) return parts_.at(value);
  Type* type = value->getType();
  if (!type->isAggregateType() && !type->isVectorTy()) return {splat(value)};
  Parts parts;
  for (unsigned index = 0; index < memberCount(type); ++index)
    parts.append(partsOf(type->isVectorTy() ? builder.CreateExtractElement(value, index)
                                            : builder.CreateExtractValue(value, index)));
  return parts;
}

Parts Widener::reinterpret(const Parts& parts, Type* type) {
  Type* scalar = type->getScalarType();
  if (parts[0]->getType()->getScalarType() == scalar) return parts;
  const unsigned from = parts[0]->getType()->getScalarSizeInBits(), to = scalar->getScalarSizeInBits();
  Type* bits = wideType(builder.getIntNTy(to));
  Parts result;
  for (unsigned start = 0; start < from * parts.size(); start += to) {
    Value* value = nullptr;
    for (unsigned index = start / from; index * from < start + to; ++index) {
      Value* piece = builder.CreateBitCast(parts[index], wideType(builder.getIntNTy(from)));
      if (index * from < start) piece = builder.CreateLShr(piece, start - index * from);
      piece = builder.CreateZExtOrTrunc(from < to ? builder.CreateFreeze(piece) : piece, bits);
      if (index * from > start) piece = builder.CreateShl(piece, index * from - start);
      value = value ? builder.CreateOr(value, piece) : piece;
    }
    result.push_back(builder.CreateBitCast(value, wideType(scalar)));
  }
  return result;
}

Value* Widener::laneBits(Value* condition) {
  return builder.CreateZExt(builder.CreateBitCast(wide(condition), builder.getIntNTy(lanes)), builder.getInt32Ty());
}

// A bounds test, as of a thread's index against a uniform limit, holds in any lane if it holds in the best placed one,
// and in all if it holds in the worst. Returns null for other conditions.
Value* Widener::holdsInExtremeLane(Value* condition, bool best) {
  auto* test = dyn_cast<ICmpInst>(condition);
  if (!test || test->isEquality() || !test->getOperand(0)->getType()->isIntegerTy()) return nullptr;
  const unsigned side = uniformity.varies(test->getOperand(1));
  if (uniformity.varies(test->getOperand(1 - side))) return nullptr;
  const passes::LanePattern& pattern = patterns.of(test->getOperand(side));
  const auto [lowest, highest] = std::minmax_element(pattern.offsets.begin(), pattern.offsets.begin() + lanes);
  const unsigned room = std::min(pattern.baseZeros, test->getOperand(0)->getType()->getIntegerBitWidth() - 1);
  if (pattern.runLength != ir::simdWidth || !pattern.isCertain() || *lowest >> room != *highest >> room) return nullptr;
  const bool lowIsBest = (ICmpInst::isLT(test->getPredicate()) || ICmpInst::isLE(test->getPredicate())) == (side == 0);
  const auto* lane = lowIsBest == best ? lowest : highest;
  return patterns.evaluate(builder, condition, builder.getInt32(lane - pattern.offsets.begin()));
}

Value* Widener::holdsInAny(Value* condition) {
  if (!uniformity.varies(condition)) return condition;
  if (Value* shortcut = holdsInExtremeLane(condition, true)) return shortcut;
  return builder.CreateIsNotNull(laneBits(condition));
}

Value* Widener::holdsInAll(Value* condition) {
  if (!uniformity.varies(condition)) return condition;
  if (Value* shortcut = holdsInExtremeLane(condition, false)) return shortcut;
  return builder.CreateICmpEQ(laneBits(condition), builder.getInt32(maskTrailingOnes<uint32_t>(lanes)));
}

// Between two active lanes of a run all is one object. Outside them, it is enough to be on the same page as the
// nearest.
Value* Widener::canReadAllLanes(Value* pointer, unsigned size) {
  constexpr unsigned smallestPage = 4096, mostRuns = 2;
  if (!predicate) return builder.getTrue();
  Value* areAllActive = holdsInAll(predicate);
  const passes::LanePattern& pattern = patterns.of(pointer);
  const unsigned length = std::min(pattern.runLength, lanes);
  const auto isSorted = [&](unsigned run) { return is_sorted(ArrayRef(pattern.offsets).slice(run * length, length)); };
  if (lanes / length > mostRuns || !all_of(seq(lanes / length), isSorted)) return areAllActive;
  const auto sharePages = [&] {
    const auto addressOf = [&](Value* lane) {
      return builder.CreatePtrToInt(patterns.evaluate(builder, pointer, lane), builder.getInt64Ty());
    };
    Value *differences = builder.getInt64(0), *haveActive = builder.getTrue();
    for (unsigned first = 0; first < lanes; first += length) {
      Value* active = builder.CreateAnd(activeLanes(), maskTrailingOnes<uint32_t>(length) << first);
      if (length < lanes) haveActive = builder.CreateAnd(builder.CreateIsNotNull(active), haveActive);
      const auto zeros = [&](Intrinsic::ID end) {
        return builder.CreateBinaryIntrinsic(end, active, builder.getFalse());
      };
      Value* below = builder.CreateXor(addressOf(builder.getInt32(first)), addressOf(zeros(Intrinsic::cttz)));
      Value* above = builder.CreateXor(
          builder.CreateAdd(addressOf(builder.getInt32(first + length - 1)), builder.getInt64(size - 1)),
          addressOf(builder.CreateSub(builder.getInt32(31), zeros(Intrinsic::ctlz))));
      differences = builder.CreateOr(builder.CreateOr(below, above), differences);
    }
    return Parts{builder.CreateAnd(builder.CreateICmpULT(differences, builder.getInt64(smallestPage)), haveActive)};
  };
  return passes::buildIfElse(
      builder, areAllActive, passes::Odds::Likely, [&] { return Parts{builder.getTrue()}; }, sharePages)[0];
}

void Widener::repeat(Value* count, function_ref<void(Value*)> body) {
  Instruction* rest = &*builder.GetInsertPoint();
  const auto [start, index] = SplitBlockAndInsertSimpleForLoop(count, rest->getIterator());
  builder.SetInsertPoint(start);
  body(index);
  builder.SetInsertPoint(rest);
}

void Widener::forEachLane(function_ref<void(Value*)> body) {
  constexpr unsigned lanesInARow = 4;
  repeat(builder.getInt64(lanes / lanesInARow), [&](Value* row) {
    Value* first = builder.CreateNUWMul(builder.CreateTrunc(row, builder.getInt32Ty()), builder.getInt32(lanesInARow));
    for (unsigned lane = 0; lane < lanesInARow; ++lane) body(builder.CreateNUWAdd(first, builder.getInt32(lane)));
  });
}

void Widener::forEachActiveLane(function_ref<void(Value*)> body, bool isShort) {
  if (!predicate && isShort) return forEachLane(body);
  Value* active = activeLanes();
  Instruction* rest = &*builder.GetInsertPoint();
  BasicBlock* before = rest->getParent();
  BasicBlock* loop = before->splitBasicBlock(rest, "lanes");
  BasicBlock* after = loop->splitBasicBlock(rest);
  Instruction* end = loop->getTerminator();
  builder.SetInsertPoint(end);
  PHINode* left = builder.CreatePHI(builder.getInt32Ty(), 2);
  body(builder.CreateBinaryIntrinsic(Intrinsic::cttz, left, builder.getTrue()));
  builder.SetInsertPoint(end);
  Value* next = builder.CreateAnd(left, builder.CreateSub(left, builder.getInt32(1)));
  left->addIncoming(active, before);
  left->addIncoming(next, end->getParent());
  builder.CreateCondBr(builder.CreateIsNotNull(next), loop, after);
  end->eraseFromParent();
  builder.SetInsertPoint(rest);
}

Value* Widener::temporary(Type* vector, unsigned slot) {
  Value*& memory = temporaries_[{vector, slot}];
  if (!memory) memory = new AllocaInst(vector, 0, nullptr, Align(64), "lanes", function.getEntryBlock().begin());
  return memory;
}

Value* Widener::spill(Value* vector, unsigned slot) {
  Value* memory = temporary(vector->getType(), slot);
  builder.CreateAlignedStore(vector, memory, Align(64));
  return memory;
}

Value* Widener::elementAddress(Value* memory, Type* element, Value* index) {
  const uint64_t size = function.getDataLayout().getTypeStoreSize(element);
  return builder.CreateInBoundsGEP(ArrayType::get(builder.getInt8Ty(), size), memory, index);
}

} // namespace metalloid::cpu
