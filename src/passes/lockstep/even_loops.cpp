#include "passes/lockstep/even_loops.hpp"

#include "passes/analysis/trip_count.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

// The optimiser leaves such a loop with no counter, but with one value for the first test and one for the second.
bool runsOnce(const Loop& loop, Offsets& offsets) {
  using namespace PatternMatch;
  CmpPredicate test;
  Value* tested = nullptr;
  const APInt* bound = nullptr;
  BasicBlock *body = nullptr, *exit = nullptr;
  if (!match(loop.getHeader()->getTerminator(), m_Br(m_ICmp(test, m_Value(tested), m_APInt(bound)), body, exit)))
    return false;
  auto* phi = dyn_cast<PHINode>(tested);
  if (!phi || phi->getParent() != loop.getHeader() || !phi->getType()->isIntegerTy(32) || loop.contains(exit))
    return false;
  const auto alwaysGives = [&](const BasicBlock* from, bool result) {
    const std::optional<Polynomial>& value = offsets.of(phi->getIncomingValueForBlock(from));
    if (!value) return false;
    const ThreadTable table = value->coefficient();
    return *value == Polynomial::of(table) && all_of(table.values(), [&](uint32_t each) {
      return ICmpInst::compare(APInt(32, each), *bound, test) == result;
    });
  };
  return alwaysGives(loop.getLoopPreheader(), true) && alwaysGives(loop.getLoopLatch(), false);
}

std::optional<uint32_t> tripsOf(const Loop& loop, Offsets& offsets) {
  if (runsOnce(loop, offsets)) return 1;
  const std::optional<TripCount> count = TripCount::of(loop, offsets);
  return count ? count->constant(offsets) : std::nullopt;
}

} // namespace

bool evenOutLoops(Function& function, const ir::Variant& variant) {
  if (!variant.hasWholeSimdgroups()) return false;
  Structure structure(function);
  if (structure.loops().empty()) return false;
  const Uniformity uniformity(structure, Uniformity::Scope::Threadgroup);
  Offsets offsets(structure, uniformity, variant.mostThreads());
  bool changed = false;
  for (const Loop* loop : structure.loops().getLoopsInPreorder()) {
    const std::optional<uint32_t> trips = uniformity.isDivergent(loop) ? tripsOf(*loop, offsets) : std::nullopt;
    if (!trips) continue;
    auto& branch = *cast<BranchInst>(loop->getHeader()->getTerminator());
    IRBuilder<> builder(&branch);
    branch.setCondition(
        builder.CreateICmp(loop->contains(branch.getSuccessor(0)) ? CmpInst::ICMP_ULT : CmpInst::ICMP_UGE,
                           offsets.valueOf(offsets.counterOf(*loop)), builder.getInt32(*trips)));
    changed = true;
  }
  return changed;
}

} // namespace metalloid::passes
