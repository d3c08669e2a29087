#include "passes/analysis/offsets.hpp"

#include "passes/primitives.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

constexpr size_t maxTerms = 24, maxDegree = 4;

bool isSmall(const Polynomial& polynomial) {
  return polynomial.terms.size() <= maxTerms &&
         all_of(polynomial.terms, [](const auto& term) { return term.first.size() <= maxDegree; });
}

bool isWide(const Value* value) {
  return value->getType()->isIntegerTy() && value->getType()->getIntegerBitWidth() >= 32;
}

} // namespace

const std::optional<Polynomial>& Offsets::of(Value* value) {
  const auto [entry, isNew] = polynomials_.try_emplace(value);
  std::optional<Polynomial>& known = entry->second;
  if (isNew && (isWide(value) || value->getType()->isPointerTy())) {
    const std::optional<Polynomial> expanded = expand(value);
    known = expanded && isSmall(*expanded) ? expanded : ofLeaf(value);
  }
  return known;
}

std::optional<Polynomial> Offsets::expand(Value* value) {
  using namespace PatternMatch;
  if (auto* address = dyn_cast<GEPOperator>(value)) return ofAddress(*address);
  if (auto* phi = dyn_cast<PHINode>(value)) return ofInduction(*phi);
  if (isa<ZExtInst, SExtInst, TruncInst>(value)) return of(cast<CastInst>(value)->getOperand(0));
  Value *a = nullptr, *b = nullptr;
  const APInt* shift = nullptr;
  if (match(value, m_AddLike(m_Value(a), m_Value(b))) && of(a) && of(b)) return *of(a) + *of(b);
  if (match(value, m_Sub(m_Value(a), m_Value(b))) && of(a) && of(b)) return *of(a) - *of(b);
  if (match(value, m_Mul(m_Value(a), m_Value(b))) && of(a) && of(b)) return *of(a) * *of(b);
  if (match(value, m_Shl(m_Value(a), m_APInt(shift))) && shift->ult(32) && of(a))
    return *of(a) * Polynomial::of(1U << shift->getZExtValue());
  // These two are what the optimiser makes of narrowing a number and widening it again.
  const APInt* number = nullptr;
  if (match(value, m_And(m_Value(a), m_APInt(number))) &&
      (computeKnownBits(a, layout()).Zero | *number).countr_one() >= 32)
    return of(a);
  if (match(value, m_Shr(m_Value(a), m_APInt(shift))) && value->getType()->isIntegerTy(64) && shift->ule(32))
    if (const std::optional<Polynomial> upper = ofUpperHalf(a))
      return *upper * Polynomial::of(uint64_t(1) << (32 - shift->getZExtValue()));
  return std::nullopt;
}

// Of a 64-bit integer whose lower half is 0.
std::optional<Polynomial> Offsets::ofUpperHalf(Value* value) {
  using namespace PatternMatch;
  Value *a = nullptr, *b = nullptr;
  const APInt* number = nullptr;
  const auto upperHalf = [](const APInt& whole) { return Polynomial::of(whole.getZExtValue() >> 32); };
  if (match(value, m_APInt(number)) && number->countr_zero() >= 32) return upperHalf(*number);
  if (match(value, m_Mul(m_Value(a), m_APInt(number))) && number->countr_zero() >= 32 && of(a))
    return *of(a) * upperHalf(*number);
  if (match(value, m_Shl(m_Value(a), m_APInt(number))) && number->uge(32) && number->ult(64) && of(a))
    return *of(a) * upperHalf(APInt(64, 1) << *number);
  if (!match(value, m_AddLike(m_Value(a), m_Value(b)))) return std::nullopt;
  const std::optional<Polynomial> first = ofUpperHalf(a), second = first ? ofUpperHalf(b) : std::nullopt;
  return second ? std::optional(*first + *second) : std::nullopt;
}

std::optional<Polynomial> Offsets::ofAddress(GEPOperator& address) {
  SmallMapVector<Value*, APInt, 4> indices;
  APInt constant(64, 0);
  if (!of(address.getPointerOperand()) || !address.collectOffset(layout(), 64, indices, constant)) return std::nullopt;
  Polynomial sum = *of(address.getPointerOperand()) + Polynomial::of(constant.getZExtValue());
  for (auto& [index, scale] : indices) {
    if (!of(index)) return std::nullopt;
    sum = sum + *of(index) * Polynomial::of(scale.getZExtValue());
  }
  return sum;
}

std::optional<Polynomial> Offsets::ofInduction(PHINode& phi) {
  const Loop* loop = structure_.loopOf(phi.getParent());
  if (isOnTrip_ || !loop || loop->getHeader() != phi.getParent()) return std::nullopt;
  const std::optional<Polynomial> start = of(phi.getIncomingValueForBlock(loop->getLoopPreheader()));
  if (!start) return std::nullopt;
  // The phi stands for itself on one trip round the loop, and what is learnt on that trip is then forgotten.
  Polynomial itself = Polynomial::of(1, {symbolOf(&phi)});
  itself.object = start->object;
  auto before = std::exchange(polynomials_, {{&phi, itself}});
  isOnTrip_ = true;
  const std::optional<Polynomial> next = of(phi.getIncomingValueForBlock(loop->getLoopLatch()));
  isOnTrip_ = false;
  polynomials_ = std::move(before);
  if (!next || next->object != itself.object) return std::nullopt;
  bool moved = false;
  const Polynomial step = *next - itself;
  for (const Monomial& monomial : make_first_range(step.terms))
    if (any_of(monomial, [&](Symbol symbol) { return !loop->makeLoopInvariant(valueOf(symbol), moved); }))
      return std::nullopt;
  return *start + step * Polynomial::of(1, {counterOf(*loop)});
}

std::optional<Polynomial> Offsets::ofLeaf(Value* value) {
  if (const Constants& constants = constantsOf(value); !constants.empty())
    return Polynomial::of({constants.size(), [&](unsigned thread) {
                             return uint32_t(cast<ConstantInt>(constants[thread])->getValue().getRawData()[0]);
                           }});
  if (uniformity_.varies(value) || isa<UndefValue>(value)) return std::nullopt;
  return value->getType()->isPointerTy() ? Polynomial{value} : Polynomial::of(1, {symbolOf(value)});
}

Symbol Offsets::symbolOf(Value* value) {
  const auto [entry, isNew] = numbers_.try_emplace(value, symbols_.size());
  if (isNew) symbols_.push_back(value);
  return entry->second;
}

Symbol Offsets::counterOf(const Loop& loop) {
  if (const auto known = counters_.find(&loop); known != counters_.end()) return known->second;
  IRBuilder<> builder(&loop.getHeader()->front());
  PHINode* counter = builder.CreatePHI(builder.getInt32Ty(), 2, "iteration");
  builder.SetInsertPoint(loop.getLoopLatch()->getTerminator());
  counter->addIncoming(builder.getInt32(0), loop.getLoopPreheader());
  counter->addIncoming(builder.CreateAdd(counter, builder.getInt32(1)), loop.getLoopLatch());
  return counters_[&loop] = symbolOf(counter);
}

const Offsets::Constants& Offsets::constantsOf(Value* value) {
  const auto [entry, isNew] = constants_.try_emplace(value);
  Constants& known = entry->second;
  if (!isNew || !value->getType()->isIntegerTy()) return known;
  if (auto* number = dyn_cast<ConstantInt>(value)) return known = {number};
  const Op op = opOf(value);
  if (op == Op::Lane || op == Op::Simdgroup)
    for (const unsigned thread : seq(op == Op::Lane ? ir::simdWidth : threads_))
      known.push_back(ConstantInt::get(value->getType(), op == Op::Lane ? thread : thread / ir::simdWidth));
  else if (isa<BinaryOperator, CastInst, ICmpInst, SelectInst, MinMaxIntrinsic>(value))
    known = fold(*cast<Instruction>(value));
  return known;
}

Offsets::Constants Offsets::fold(Instruction& instruction) {
  auto* call = dyn_cast<CallInst>(&instruction);
  SmallVector<const Constants*, 3> operands;
  size_t count = 1;
  for (Value* operand : call ? call->args() : instruction.operands()) {
    if (operands.emplace_back(&constantsOf(operand))->empty()) return {};
    count = std::max(count, operands.back()->size());
  }
  Constants results;
  SmallVector<Constant*, 4> last;
  for (const size_t thread : seq(count)) {
    auto own = map_to_vector<4>(operands, [&](const Constants* all) { return (*all)[thread % all->size()]; });
    if (call) own.push_back(call->getCalledFunction());
    Constant* result = own == last ? results.back() : ConstantFoldInstOperands(&instruction, own, layout());
    if (!isa_and_nonnull<ConstantInt>(result)) return {};
    results.push_back(result);
    last = own;
  }
  return results;
}

Align Offsets::alignmentOf(const Polynomial& address) const {
  const auto zerosOf = [&](Value* value) { return computeKnownBits(value, layout()).countMinTrailingZeros(); };
  unsigned fewest = std::min(4U, zerosOf(address.object));
  for (const auto& [monomial, coefficient] : address.terms) {
    unsigned zeros = coefficient.trailingZeros();
    for (const Symbol symbol : monomial) zeros += zerosOf(valueOf(symbol));
    fewest = std::min(fewest, zeros);
  }
  return Align(uint64_t(1) << fewest);
}

bool Offsets::canBuild(const Polynomial& polynomial) {
  return all_of(polynomial.terms, [](const auto& term) { return term.second.isLinear(); });
}

// What differs between threads is summed apart from the rest, so that neighbouring accesses share it.
Value* Offsets::build(IRBuilderBase& builder, const Polynomial& polynomial, const Substitutes& substitutes) {
  IRBuilder<> start(&*structure_.function().getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *own = builder.getInt32(0), *common = own;
  for (const auto& [monomial, coefficient] : polynomial.terms) {
    Value* product = builder.getInt32(1);
    for (const Symbol symbol : monomial)
      product = builder.CreateMul(
          builder.CreateTrunc(substitutes.lookup_or(symbol, valueOf(symbol)), builder.getInt32Ty()), product);
    common = builder.CreateAdd(builder.CreateMul(product, builder.getInt32(coefficient[0])), common);
    if (coefficient.isUniform()) continue;
    const ThreadTable varying = coefficient - coefficient[0];
    Value*& table = tables_[varying];
    if (!table) table = varying.build(start);
    own = builder.CreateAdd(builder.CreateMul(table, product), own);
  }
  return builder.CreateAdd(own, common);
}

Value* Offsets::buildAddress(IRBuilderBase& builder, const Polynomial& address, const Substitutes& substitutes) {
  // So small a constant stays within the margin that Variant::smallBufferLength leaves.
  constexpr unsigned smallBits = 20;
  const auto first = int32_t(address.coefficient()[0]);
  const int32_t constant = isInt<smallBits>(first) ? first : 0;
  Value* offset = build(builder, address - Polynomial::of(constant), substitutes);
  return builder.CreatePtrAdd(builder.CreatePtrAdd(address.object, builder.CreateSExt(offset, builder.getInt64Ty())),
                              builder.getInt64(constant));
}

} // namespace metalloid::passes
