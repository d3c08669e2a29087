#include "cuda/codegen/order_lanes.hpp"

#include "cuda/codegen/conflicts.hpp"
#include "passes/primitives.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SparseBitVector.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

// The accesses that may have happened since the last fence, by number.
struct Unfenced {
  SparseBitVector<> recent;
  SparseBitVector<> older; // control has gone round a loop since
};

} // namespace

void orderLanes(Function& function) {
  const Uniformity uniformity(function);
  LanePatterns patterns(uniformity, function.getDataLayout());
  const ReversePostOrderTraversal<Function*> order(&function);

  SmallVector<SharedAccess> accesses;
  DenseMap<const Instruction*, std::pair<unsigned, unsigned>> rangeOf;
  DenseMap<const BasicBlock*, unsigned> positionOf;
  for (BasicBlock* block : order) {
    positionOf.try_emplace(block, positionOf.size());
    for (Instruction& instruction : *block) {
      const unsigned first = accesses.size();
      accesses.append(sharedAccessesOf(instruction));
      if (accesses.size() > first) rangeOf[&instruction] = {first, accesses.size()};
    }
  }

  const auto needsFence = [&](const Unfenced& state, const SharedAccess& access) {
    for (const auto* earlier : {&state.recent, &state.older})
      for (const unsigned other : *earlier)
        if (mayConflict(accesses[other], access, earlier == &state.recent, patterns)) return true;
    return false;
  };
  const auto pass = [&](Unfenced& state, Instruction& instruction) {
    if (is_contained({Op::LaneFence, Op::SimdgroupBarrier, Op::ThreadgroupBarrier}, opOf(&instruction))) state = {};
    const auto [first, end] = rangeOf.lookup(&instruction);
    if (any_of(seq(first, end), [&](unsigned index) { return needsFence(state, accesses[index]); })) {
      IRBuilder<> builder(&instruction);
      createOp(builder, Op::LaneFence, builder.getVoidTy());
      state = {};
    }
    for (const unsigned index : seq(first, end)) state.recent.set(index);
  };

  std::vector<Unfenced> atStart(positionOf.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (BasicBlock* block : order) {
      Unfenced state = atStart[positionOf[block]];
      for (Instruction& instruction : *block) pass(state, instruction);
      for (const BasicBlock* next : successors(block)) {
        Unfenced& merged = atStart[positionOf[next]];
        const bool goesRound = positionOf[next] <= positionOf[block];
        const bool grewByRecent = (goesRound ? merged.older : merged.recent) |= state.recent;
        const bool grewByOlder = merged.older |= state.older;
        changed |= goesRound && (grewByRecent || grewByOlder);
      }
    }
  }
}

} // namespace metalloid::cuda
