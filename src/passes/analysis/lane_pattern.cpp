#include "passes/analysis/lane_pattern.hpp"

#include "passes/analysis/lane_count.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

constexpr unsigned maxDepth = 64, mostGuessedZeros = 8;
using Operands = ArrayRef<const LanePattern*>;

bool isConstant(const LanePattern& pattern) { return pattern.baseZeros == LanePattern::zeroBase; }

template <class List> void addNew(List& list, const List& others) {
  for (const auto& other : others)
    if (!is_contained(list, other)) list.push_back(other);
}

// A pattern with the runs and conditions of all the operands, and nothing else.
LanePattern meet(Operands operands) {
  LanePattern result{.runLength = ir::simdWidth};
  for (const LanePattern* operand : operands) {
    result.runLength = std::min(result.runLength, operand->runLength);
    addNew(result.extensions, operand->extensions);
    addNew(result.guesses, operand->guesses);
    addNew(result.limits, operand->limits);
  }
  return result;
}

// a + factor * b
LanePattern addScaled(const LanePattern& a, const LanePattern& b, uint64_t factor) {
  LanePattern result = meet({&a, &b});
  const unsigned scaledZeros = isConstant(b) ? b.baseZeros : std::min<unsigned>(b.baseZeros + countr_zero(factor), 63);
  result.baseZeros = std::min(a.baseZeros, scaledZeros);
  for (unsigned lane = 0; lane < ir::simdWidth; ++lane)
    result.offsets[lane] = a.offsets[lane] + factor * b.offsets[lane];
  return result;
}

LanePattern scaled(const LanePattern& pattern, uint64_t factor) {
  return addScaled({.runLength = ir::simdWidth, .baseZeros = LanePattern::zeroBase}, pattern, factor);
}

// The same pattern with offsets that share no bit with the bases, if there is one. Runs are shortened to get it.
std::optional<LanePattern> withoutCarries(LanePattern pattern) {
  const uint64_t low = maskTrailingOnes<uint64_t>(std::min(pattern.baseZeros, 62U));
  for (unsigned lane = 0; lane < ir::simdWidth; ++lane)
    while ((pattern.offsets[lane] ^ pattern.offsets[lane / pattern.runLength * pattern.runLength]) & ~low)
      pattern.runLength /= 2;
  if (pattern.runLength < 4) return std::nullopt;
  for (int64_t& offset : pattern.offsets) offset &= low;
  pattern.baseZeros = std::min(pattern.baseZeros, 62U);
  return pattern;
}

// Bitwise operations with a constant act on the bases and the offsets apart.
std::optional<LanePattern> bitwise(unsigned opcode, const LanePattern& operand, uint64_t constant, unsigned width) {
  auto result = withoutCarries(operand);
  if (!result || result->baseZeros >= width) return std::nullopt;
  const uint64_t low = maskTrailingOnes<uint64_t>(result->baseZeros);
  const bool isShift = Instruction::isShift(opcode);
  for (int64_t& offset : result->offsets)
    offset = isShift                      ? offset >> constant
             : opcode == Instruction::And ? offset & constant
             : opcode == Instruction::Or  ? offset | (constant & low)
                                          : offset ^ (constant & low);
  if (isShift) result->baseZeros -= std::min<uint64_t>(result->baseZeros, constant);
  if (opcode == Instruction::And && (constant & ~low) == 0) {
    // Nothing is left of the bases, so the runs that were cut for their sake are whole again.
    result->baseZeros = LanePattern::zeroBase;
    result->runLength = ir::simdWidth;
  }
  return result;
}

// If no set bit of the bases is shifted out, and no lane wraps around, the bases and the offsets shift apart.
std::optional<LanePattern> shiftedRight(const Instruction& shift, LanePattern pattern, unsigned bits) {
  const KnownBits known =
      computeKnownBits(shift.getOperand(0), shift.getDataLayout(), nullptr, nullptr, nullptr, /*UseInstrInfo=*/false);
  const auto isSmall = [&](int64_t offset) { return isIntN(known.getBitWidth() - 1, offset); };
  if (pattern.baseZeros < bits || !known.isNonNegative() || !all_of(pattern.offsets, isSmall)) return std::nullopt;
  for (int64_t& offset : pattern.offsets) offset >>= bits;
  pattern.baseZeros -= bits;
  return pattern;
}

// The pattern if its bases were multiples of a power of two that spans the offsets.
std::optional<LanePattern> guessedAligned(LanePattern pattern, const Value* value) {
  const auto [lowest, highest] = std::minmax_element(pattern.offsets.begin(), pattern.offsets.end());
  const unsigned zeros = bit_width(uint64_t(*highest - *lowest));
  if (zeros <= pattern.baseZeros || zeros > mostGuessedZeros) return std::nullopt;
  pattern.baseZeros = zeros;
  pattern.guesses.emplace_back(value, zeros);
  return pattern;
}

// The pattern after an exclusive or, if that leaves alone the bits in which the lanes of a run differ.
std::optional<LanePattern> guessedHighFlips(const LanePattern& operand, const Value* flips) {
  auto result = withoutCarries(operand);
  if (!result) return std::nullopt;
  result->baseZeros = bit_width(uint64_t(std::ranges::max(result->offsets)));
  if (result->baseZeros == 0 || result->baseZeros > mostGuessedZeros) return std::nullopt;
  result->guesses.emplace_back(flips, result->baseZeros);
  return result;
}

LanePattern extended(const LanePattern& operand, const CastInst* extension, unsigned sourceWidth) {
  const auto exact = withoutCarries(operand);
  if (exact && exact->runLength == operand.runLength && exact->baseZeros < sourceWidth) return *exact;
  if (!extension) return {};
  LanePattern result = operand;
  result.baseZeros = std::min(result.baseZeros, sourceWidth);
  if (!extension->getMetadata(exactExtensionTag)) result.extensions.push_back(extension);
  return result;
}

// Any pure operation gives one value for each run of lanes in which its operands are all the same.
LanePattern piecewise(Operands operands) {
  LanePattern result = meet(operands);
  for (const LanePattern* operand : operands)
    for (unsigned lane = 0; lane < ir::simdWidth; ++lane)
      while (operand->offsets[lane] != operand->offsets[lane / result.runLength * result.runLength])
        result.runLength /= 2;
  return result;
}

std::optional<LanePattern> folded(const Instruction& instruction, Operands operands) {
  const auto isInteger = [](const Value* value) { return value->getType()->isIntegerTy(); };
  if (isa<CallInst>(instruction) || !isInteger(&instruction) || !all_of(instruction.operands(), isInteger) ||
      !all_of(make_pointee_range(operands), isConstant))
    return std::nullopt;
  LanePattern result = meet(operands);
  result.baseZeros = LanePattern::zeroBase;
  for (unsigned lane = 0; lane < ir::simdWidth; ++lane) {
    SmallVector<Constant*, 3> values;
    for (auto [operand, pattern] : zip_equal(instruction.operands(), operands))
      values.push_back(ConstantInt::get(operand->getType(), pattern->offsets[lane], true, /*ImplicitTrunc=*/true));
    auto* value =
        dyn_cast_or_null<ConstantInt>(ConstantFoldInstOperands(&instruction, values, instruction.getDataLayout()));
    if (!value) return std::nullopt;
    result.offsets[lane] = value->getSExtValue();
  }
  return result;
}

bool isPureArithmetic(const Instruction& instruction, const Uniformity& uniformity) {
  if (instruction.isIntDivRem()) return !uniformity.varies(instruction.getOperand(1));
  return isa<BinaryOperator, CastInst, ICmpInst, SelectInst, FreezeInst, MinMaxIntrinsic>(instruction);
}

std::pair<Value*, Value*> indexAndLimit(const Instruction& limited, const Uniformity& uniformity) {
  const unsigned side = !uniformity.varies(limited.getOperand(0));
  return {limited.getOperand(side), limited.getOperand(1 - side)};
}

bool isDisjointOr(const Value& value) {
  const auto* candidate = dyn_cast<PossiblyDisjointInst>(&value);
  return candidate && candidate->isDisjoint();
}

} // namespace

const LanePattern& LanePatterns::of(const Value* value, unsigned depth) {
  if (const auto found = patterns_.find(value); found != patterns_.end()) return found->second;
  LanePattern pattern;
  Type* type = value->getType();
  const unsigned width = type->isIntOrPtrTy() ? layout_.getTypeSizeInBits(type).getFixedValue() : 0;
  if (width == 0 || width > 64) return patterns_[value] = pattern;

  if (const auto* constant = dyn_cast<ConstantInt>(value)) {
    pattern = {.runLength = ir::simdWidth, .baseZeros = LanePattern::zeroBase};
    pattern.offsets.fill(constant->getSExtValue());
  } else if (const auto* address = dyn_cast<GEPOperator>(value); address && depth < maxDepth) {
    pattern = ofAddress(*address, depth + 1);
  } else if (type->isPointerTy() && !uniformity_.varies(value)) {
    pattern = {ir::simdWidth, isa<Argument, GlobalVariable>(value) ? width - 1 : 0};
  } else if (!uniformity_.varies(value)) {
    pattern = {ir::simdWidth, std::min(computeKnownBits(value, layout_).countMinTrailingZeros(), width - 1)};
  } else if (depth < maxDepth) {
    pattern = derive(*cast<Instruction>(value), depth + 1);
    for (int64_t& offset : pattern.offsets) offset = SignExtend64(offset, width);
  }
  return patterns_[value] = pattern;
}

LanePattern LanePatterns::ofAddress(const GEPOperator& address, unsigned depth) {
  SmallMapVector<Value*, APInt, 4> terms;
  APInt constant(64, 0);
  if (!address.collectOffset(layout_, 64, terms, constant)) return {};
  LanePattern result = of(address.getPointerOperand(), depth);
  for (auto& [index, scale] : terms) {
    const unsigned width = index->getType()->getScalarSizeInBits();
    const LanePattern& pattern = of(index, depth);
    result = addScaled(result, width < 64 ? extended(pattern, nullptr, width) : pattern, scale.getZExtValue());
  }
  for (int64_t& offset : result.offsets) offset += constant.getZExtValue();
  return result;
}

LanePattern LanePatterns::derive(const Instruction& instruction, unsigned depth) {
  if (opOf(&instruction) == Op::Lane) {
    LanePattern lanes{.runLength = ir::simdWidth, .baseZeros = LanePattern::zeroBase};
    const unsigned count = laneCountOf(*instruction.getFunction());
    for (auto [lane, offset] : enumerate(lanes.offsets)) offset = int64_t(lane % count);
    if (order_) copy(*order_, lanes.offsets.begin());
    return lanes;
  }
  if (!isPureArithmetic(instruction, uniformity_)) return {};

  SmallVector<const LanePattern*, 3> operands;
  for (const Value* operand : drop_end(instruction.operands(), isa<CallInst>(instruction))) {
    operands.push_back(&of(operand, depth));
    if (!operands.back()->isKnown()) return {};
  }
  if (const auto constants = folded(instruction, operands)) return *constants;

  const LanePattern& first = *operands[0];
  const unsigned width = instruction.getOperand(0)->getType()->getScalarSizeInBits();
  const auto* constant = isa<BinaryOperator>(instruction) ? dyn_cast<ConstantInt>(instruction.getOperand(1)) : nullptr;
  const unsigned opcode = isDisjointOr(instruction) ? Instruction::Add : instruction.getOpcode();
  switch (opcode) {
  case Instruction::Add: return addScaled(first, *operands[1], 1);
  case Instruction::Sub: return addScaled(first, *operands[1], -1);
  case Instruction::Mul:
    if (constant) return scaled(first, constant->getSExtValue());
    break;
  case Instruction::Shl:
    if (constant && constant->getZExtValue() < width) return scaled(first, uint64_t(1) << constant->getZExtValue());
    break;
  case Instruction::LShr:
  case Instruction::AShr:
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor:
    if (guesses_ && !constant && opcode == Instruction::Xor)
      if (const auto [index, flips] = indexAndLimit(instruction, uniformity_); !uniformity_.varies(flips))
        if (const auto result = guessedHighFlips(of(index), flips)) return *result;
    if (!constant || (instruction.isShift() && constant->getZExtValue() >= width)) break;
    if (guesses_ && instruction.isShift())
      if (const auto result = shiftedRight(instruction, first, constant->getZExtValue())) return *result;
    if (const auto result = bitwise(opcode, first, constant->getSExtValue(), width)) return *result;
    if (const auto aligned = guesses_ ? guessedAligned(first, instruction.getOperand(0)) : std::nullopt)
      if (const auto result = bitwise(opcode, *aligned, constant->getSExtValue(), width)) return *result;
    break;
  case Instruction::ZExt:
  case Instruction::SExt:
    if (width > 1) return extended(first, cast<CastInst>(&instruction), width);
    break;
  case Instruction::Trunc:
  case Instruction::Freeze:
  case Instruction::AddrSpaceCast: return first;
  default: break;
  }
  const LanePattern result = piecewise(operands);
  return result.runLength >= 4 || !guesses_ ? result : guessWithinLimit(instruction).value_or(result);
}

std::optional<LanePattern> LanePatterns::guessWithinLimit(const Instruction& instruction) {
  constexpr uint64_t widestRun = 64;
  const bool wraps = instruction.getOpcode() == Instruction::And && !isa<Constant>(instruction.getOperand(1));
  if (!isa<MinMaxIntrinsic>(instruction) && !instruction.isIntDivRem() && !wraps) return std::nullopt;
  const auto [index, limit] = indexAndLimit(instruction, uniformity_);
  if (uniformity_.varies(limit) || index->getType()->getIntegerBitWidth() < 16) return std::nullopt;
  LanePattern result = of(index);
  const auto [lowest, highest] = std::ranges::minmax(result.offsets);
  const uint64_t reach = uint64_t(highest) - uint64_t(lowest);
  const auto* divisor = instruction.isIntDivRem() ? dyn_cast<ConstantInt>(limit) : nullptr;
  if (reach > widestRun || (divisor && divisor->getValue().ule(2 * reach))) return std::nullopt;
  if (is_contained({Instruction::UDiv, Instruction::SDiv}, instruction.getOpcode())) result.offsets = {};
  result.baseZeros = 0;
  result.limits.push_back(&instruction);
  return result;
}

Value* LanePatterns::createLimitCheck(IRBuilderBase& builder, const Instruction& limited) {
  const auto [index, limit] = indexAndLimit(limited, uniformity_);
  const LanePattern& pattern = of(index);
  const auto* clamp = dyn_cast<MinMaxIntrinsic>(&limited);
  const bool isSigned =
      clamp ? clamp->isSigned() : is_contained({Instruction::SDiv, Instruction::SRem}, limited.getOpcode());
  const auto atMost = isSigned ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE;
  Value* holds = builder.getTrue();
  const auto require = [&](Value* condition) { holds = builder.CreateAnd(condition, holds); };
  for (unsigned first = 0; first < laneCountOf(*limited.getFunction()); first += pattern.runLength) {
    const auto run = ArrayRef(pattern.offsets).slice(first, pattern.runLength);
    const auto [lowest, highest] = std::minmax_element(run.begin(), run.end());
    Value* reach = ConstantInt::get(index->getType(), *highest - *lowest);
    Value* low = evaluate(builder, index, builder.getInt32(first + (lowest - run.begin())));
    Value* high = builder.CreateAdd(low, reach);
    require(builder.CreateICmp(atMost, low, high));
    if (clamp) {
      const auto keeps = CmpInst::getNonStrictPredicate(clamp->getPredicate());
      require(builder.CreateICmp(keeps, keeps == atMost ? high : low, limit));
    } else if (limited.getOpcode() == Instruction::And) {
      Value* size = builder.CreateAdd(limit, ConstantInt::get(limit->getType(), 1));
      require(builder.CreateIsNull(builder.CreateAnd(limit, size)));
      require(builder.CreateICmpULE(builder.CreateXor(low, high), limit));
    } else {
      if (isSigned) require(builder.CreateIsNotNeg(builder.CreateOr(low, limit)));
      require(builder.CreateICmpUGT(builder.CreateSub(limit, builder.CreateURem(low, limit)), reach));
    }
  }
  return holds;
}

Value* LanePatterns::evaluate(IRBuilderBase& builder, Value* value, Value* lane) const {
  DenseMap<Value*, Value*> known;
  return evaluate(builder, value, lane, known);
}

Value* LanePatterns::evaluate(IRBuilderBase& builder, Value* value, Value* lane,
                              DenseMap<Value*, Value*>& known) const {
  if (!uniformity_.varies(value)) return value;
  if (opOf(value) == Op::Lane) return lane;
  if (Value* found = known.lookup(value)) return found;
  // Flags hold in the active lanes only, and so does an `or` that stands for a sum.
  Instruction* copy = cast<Instruction>(value)->clone();
  for (Use& operand : copy->operands()) operand = evaluate(builder, operand, lane, known);
  copy->dropPoisonGeneratingAnnotations();
  if (!isDisjointOr(*value)) return known[value] = builder.Insert(copy);
  Value* sum = builder.CreateAdd(copy->getOperand(0), copy->getOperand(1));
  copy->deleteValue();
  return known[value] = sum;
}

SmallVector<Value*> LanePatterns::evaluateAddresses(IRBuilderBase& builder, Value* pointer, ArrayRef<unsigned> places) {
  const LanePattern& pattern = of(pointer);
  std::array<std::pair<Value*, int64_t>, ir::simdWidth> anchors{};
  SmallVector<Value*> addresses;
  for (const unsigned place : places) {
    auto& [address, offset] = anchors[place / pattern.runLength];
    // An offset of 32 bits may wrap around between lanes that are far apart.
    if (!address || !isInt<20>(int64_t(uint64_t(pattern.offsets[place]) - uint64_t(offset)))) {
      address = evaluate(builder, pointer, builder.getInt32(order_ ? (*order_)[place] : place));
      offset = pattern.offsets[place];
    }
    const uint64_t distance = uint64_t(pattern.offsets[place]) - uint64_t(offset);
    addresses.push_back(distance == 0 ? address : builder.CreatePtrAdd(address, builder.getInt64(distance)));
  }
  return addresses;
}

Value* LanePatterns::createCheck(IRBuilderBase& builder, const LanePattern& pattern) {
  const unsigned lanes = laneCountOf(*builder.GetInsertBlock()->getParent());
  Value* holds = builder.getTrue();
  for (const auto [value, zeros] : pattern.guesses) {
    const LanePattern& guessed = of(value);
    for (unsigned first = 0; first < lanes; first += guessed.runLength) {
      Value* start = evaluate(builder, const_cast<Value*>(value), builder.getInt32(first));
      const uint64_t low = maskTrailingOnes<uint64_t>(zeros);
      holds = builder.CreateAnd(builder.CreateICmpEQ(builder.CreateAnd(start, low),
                                                     ConstantInt::get(start->getType(), guessed.offsets[first] & low)),
                                holds);
    }
  }
  for (const Instruction* limit : pattern.limits) holds = builder.CreateAnd(createLimitCheck(builder, *limit), holds);
  for (const CastInst* extension : pattern.extensions) {
    Value* operand = extension->getOperand(0);
    const LanePattern& narrow = of(operand);
    const unsigned width = operand->getType()->getIntegerBitWidth();
    for (unsigned first = 0; first < lanes; first += narrow.runLength) {
      const auto run = ArrayRef(narrow.offsets).slice(first, narrow.runLength);
      const auto [lowest, highest] = std::minmax_element(run.begin(), run.end());
      // Counted from the bottom of the type's range, the lowest lane must leave room for the highest.
      Value* start = evaluate(builder, operand, builder.getInt32(first + (lowest - run.begin())));
      if (isa<SExtInst>(extension)) start = builder.CreateXor(start, APInt::getSignMask(width));
      const uint64_t room = maskTrailingOnes<uint64_t>(width) - uint64_t(*highest - *lowest);
      holds = builder.CreateAnd(builder.CreateICmpULE(start, builder.getIntN(width, room)), holds);
    }
  }
  return holds;
}

} // namespace metalloid::passes
