#include "passes/simplify.hpp"

#include "passes/pipeline.hpp"
#include "passes/primitives.hpp"
#include "passes/split_aggregates.hpp"
#include "passes/tidy.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

constexpr unsigned unrollRounds = 4;
// A loop that indexes a thread's array may grow this many times more than others.
constexpr unsigned wantedUnrollFactor = 16;

void setOrdering(Instruction& access, AtomicOrdering ordering, SyncScope::ID scope) {
  if (auto* load = dyn_cast<LoadInst>(&access)) load->setAtomic(ordering, scope);
  else cast<StoreInst>(access).setAtomic(ordering, scope);
}

// LLVM neither merges nor moves an ordered access, as it would for a thread that is alone with its memory. Volatile
// would not do, since such loads are sunk out of the arms of a branch. No kernel uses this scope itself.
void pinSharedAccesses(Function& function) {
  for (Instruction& access : instructions(function)) {
    const Value* pointer = getLoadStorePointerOperand(&access);
    if (pointer && !access.isAtomic() && !access.hasMetadata(LLVMContext::MD_invariant_load) &&
        !pointsToThreadMemory(pointer))
      setOrdering(access, AtomicOrdering::Monotonic, SyncScope::SingleThread);
  }
}

void unpinSharedAccesses(Function& function) {
  for (Instruction& access : instructions(function))
    if (isa<LoadInst, StoreInst>(access) && getAtomicSyncScopeID(&access) == SyncScope::SingleThread)
      setOrdering(access, AtomicOrdering::NotAtomic, SyncScope::System);
}

bool indexesThreadArray(Instruction& instruction, const Loop& loop, ScalarEvolution& evolution) {
  Use* address = addressUse(instruction);
  return address && pointsToThreadMemory(*address) && !evolution.isLoopInvariant(evolution.getSCEV(*address), &loop);
}

// How often the header runs, at most, by a test of the loop's own counter; or 0. Other exits may end it sooner.
unsigned tripCount(const Loop& loop, ScalarEvolution& evolution) {
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  for (BasicBlock* block : exiting)
    if (const unsigned trips = evolution.getSmallConstantTripCount(&loop, block)) return trips;
  return 0;
}

bool isWorthUnrolling(const Loop& loop, unsigned trips, unsigned budget, ScalarEvolution& evolution) {
  if (getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable")) return false;
  uint64_t size = 0;
  bool wanted = false;
  for (BasicBlock* block : loop.blocks())
    for (Instruction& instruction : *block) {
      size += weightOf(instruction);
      wanted = wanted || indexesThreadArray(instruction, loop, evolution);
    }
  return size * (trips - 1) <= uint64_t(budget) * (wanted ? wantedUnrollFactor : 1);
}

bool unrollLoops(Function& function, unsigned budget) {
  DominatorTree tree(function);
  LoopInfo loops(tree);
  if (loops.empty()) return false;
  const TargetLibraryInfoImpl libraryInfo(function.getParent()->getTargetTriple());
  TargetLibraryInfo library(libraryInfo);
  AssumptionCache assumptions(function);
  ScalarEvolution evolution(function, library, assumptions, tree, loops);
  const TargetTransformInfo target(function.getDataLayout());
  OptimizationRemarkEmitter remarks(&function);
  for (Loop* loop : to_vector(loops)) {
    simplifyLoop(loop, &tree, &loops, &evolution, &assumptions, nullptr, false);
    formLCSSARecursively(*loop, tree, &loops, &evolution);
  }

  bool changed = false;
  const auto outerFirst = loops.getLoopsInPreorder();
  for (Loop* loop : reverse(outerFirst)) {
    const unsigned trips = tripCount(*loop, evolution);
    if (trips == 0 || !isWorthUnrolling(*loop, trips, budget, evolution)) continue;
    const UnrollLoopOptions options{.Count = trips, .Force = true};
    changed |= UnrollLoop(loop, options, &loops, &evolution, &tree, &assumptions, &target, &remarks, true) !=
               LoopUnrollResult::Unmodified;
  }
  return changed;
}

void cleanUp(Function& function) {
  tidy(function);
  runLlvmPasses(function, "sroa<preserve-cfg>,early-cse,instcombine<no-verify-fixpoint>");
  tidy(function);
}

} // namespace

void simplify(Function& function, unsigned unrollBudget) {
  pinSharedAccesses(function);
  cleanUp(function);
  for (unsigned round = 0; round < unrollRounds && unrollLoops(function, unrollBudget); ++round) cleanUp(function);
  runLlvmPasses(function, "adce");
  tidy(function);
  splitAggregates(function);
  unpinSharedAccesses(function);
}

} // namespace metalloid::passes
