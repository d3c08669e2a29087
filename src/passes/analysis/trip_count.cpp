#include "passes/analysis/trip_count.hpp"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

// It bounds what is copied.
constexpr unsigned maxInstructions = 64;

bool isArithmetic(Value* value, const Loop& loop, bool allowsPhis, unsigned& budget) {
  if (loop.isLoopInvariant(value)) return true;
  auto* instruction = cast<Instruction>(value);
  if (isa<PHINode>(value)) return allowsPhis && instruction->getParent() == loop.getHeader();
  if (budget == 0 || instruction->mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(instruction)) return false;
  --budget;
  return all_of(instruction->operands(), [&](Value* each) { return isArithmetic(each, loop, allowsPhis, budget); });
}

bool isInvariant(Value* value, const Loop& loop) {
  unsigned budget = maxInstructions;
  return isArithmetic(value, loop, false, budget);
}

// Whether the value follows by arithmetic from the header's phis and from what is known before the loop.
bool isKnownAtStart(Value* value, const Loop& loop) {
  unsigned budget = maxInstructions;
  return isArithmetic(value, loop, true, budget);
}

// What such a value is in the first iteration.
Value* buildAtStart(IRBuilderBase& builder, Value* value, const Loop& loop) {
  if (loop.isLoopInvariant(value)) return value;
  if (auto* phi = dyn_cast<PHINode>(value)) return phi->getIncomingValueForBlock(loop.getLoopPreheader());
  Instruction* copy = cast<Instruction>(value)->clone();
  copy->dropPoisonGeneratingAnnotations();
  for (Use& operand : copy->operands()) operand = buildAtStart(builder, operand, loop);
  return builder.Insert(copy);
}

// What it gains in each iteration, if that is a constant. Otherwise 0.
int32_t constantStep(const Polynomial& polynomial, const Loop& loop, Offsets& offsets) {
  const Symbol iteration = offsets.counterOf(loop);
  for (const Monomial& monomial : make_first_range(polynomial.terms))
    for (const Symbol symbol : monomial)
      if (symbol != iteration && !isInvariant(offsets.valueOf(symbol), loop)) return 0;
  return polynomial.slope(iteration).constant().value_or(0);
}

} // namespace

std::optional<TripCount> TripCount::of(const Loop& loop, Offsets& offsets) {
  if (loop.getExitingBlock() != loop.getHeader()) return std::nullopt;
  const auto& branch = *cast<BranchInst>(loop.getHeader()->getTerminator());
  auto* test = dyn_cast<ICmpInst>(branch.getCondition());
  if (!test || !test->isRelational()) return std::nullopt;
  CmpInst::Predicate goesOn =
      loop.contains(branch.getSuccessor(0)) ? test->getPredicate() : test->getInversePredicate();
  Value *counter = test->getOperand(0), *bound = test->getOperand(1);
  if (ICmpInst::isGT(goesOn) || ICmpInst::isGE(goesOn)) {
    goesOn = CmpInst::getSwappedPredicate(goesOn);
    std::swap(counter, bound);
  }
  if (!counter->getType()->isIntegerTy(32) || !isInvariant(bound, loop) || !isKnownAtStart(counter, loop) ||
      !offsets.of(counter))
    return std::nullopt;
  const int32_t step = constantStep(*offsets.of(counter), loop, offsets);
  return step > 0 ? std::optional(TripCount(loop, goesOn, counter, bound, step)) : std::nullopt;
}

std::optional<uint32_t> TripCount::constant(Offsets& offsets) const {
  const auto* bound = dyn_cast<ConstantInt>(bound_);
  const Polynomial& counter = *offsets.of(counter_);
  const ThreadTable firsts = counter.coefficient();
  if (!bound || counter != Polynomial::of(firsts) + Polynomial::of(step_, {offsets.counterOf(*loop_)}))
    return std::nullopt;
  const ThreadTable counts(firsts.size(), [&](unsigned thread) -> uint32_t {
    if (!ICmpInst::compare(APInt(32, firsts[thread]), bound->getValue(), goesOn_)) return 0;
    return uint32_t(bound->getZExtValue() - firsts[thread] - CmpInst::isStrictPredicate(goesOn_)) / step_ + 1;
  });
  return counts.isUniform() ? std::optional(counts[0]) : std::nullopt;
}

Value* TripCount::build(IRBuilderBase& builder) const {
  Value *first = buildAtStart(builder, counter_, *loop_), *bound = buildAtStart(builder, bound_, *loop_);
  Value* room =
      builder.CreateSub(builder.CreateSub(bound, first), builder.getInt32(CmpInst::isStrictPredicate(goesOn_)));
  Value* count = builder.CreateAdd(builder.CreateUDiv(room, builder.getInt32(step_)), builder.getInt32(1));
  return builder.CreateSelect(builder.CreateICmp(goesOn_, first, bound), count, builder.getInt32(0));
}

} // namespace metalloid::passes
