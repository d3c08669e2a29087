#include "passes/lockstep/unroll.hpp"

#include "passes/analysis/evolution.hpp"
#include "passes/analysis/structure.hpp"
#include "passes/primitives.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

constexpr unsigned threadArrayFactor = 16;
// Loops in which lanes meet do not take a kernel past so many scalar operations by that factor, since the time to
// compile it would grow faster than it does.
constexpr uint64_t largeKernel = 6000;
// Twice what a thread of a GPU has.
constexpr unsigned maxBytesInRegisters = 2048;

struct CountedLoop {
  Loop* loop;
  BasicBlock* test; // it leaves the loop the `trips`-th time that it runs; other exits may come sooner
  unsigned trips;
};

std::optional<CountedLoop> count(Loop& loop, ScalarEvolution& evolution) {
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  for (BasicBlock* block : exiting)
    if (const unsigned trips = evolution.getSmallConstantTripCount(&loop, block))
      return CountedLoop{&loop, block, trips};
  return std::nullopt;
}

bool mayLiveInRegisters(const Value* pointer) {
  return pointsToThreadMemory(pointer) && all_of(objectsOf(pointer), [](const Value* object) {
           const auto* variable = cast<AllocaInst>(object);
           return *variable->getAllocationSize(variable->getDataLayout()) <= maxBytesInRegisters;
         });
}

bool isProduct(const Instruction& instruction) {
  return is_contained({Op::MatrixMultiply, Op::FragmentMultiply}, opOf(&instruction));
}

// How much more a kernel may grow for the sake of its arrays. Matrices are of no use outside registers.
uint64_t roomForArrays(const Function& function) {
  uint64_t weight = 0;
  for (const Instruction& instruction : instructions(function)) {
    if (isProduct(instruction)) return UINT64_MAX;
    weight += scalarWeightOf(instruction);
  }
  return largeKernel - std::min(weight, largeKernel);
}

// If it is, its growth is taken from `room`.
bool isWorthUnrolling(const CountedLoop& counted, UnrollBudget budget, uint64_t& room, ScalarEvolution& evolution) {
  if (getBooleanLoopAttribute(counted.loop, "llvm.loop.unroll.disable")) return false;
  // Its body runs only once.
  if (counted.trips == 2 && counted.test == counted.loop->getHeader()) return true;
  uint64_t size = 0, scalars = 0;
  bool multiplies = false;
  for (BasicBlock* block : counted.loop->blocks())
    for (Instruction& instruction : *block) {
      size += weightOf(instruction);
      scalars += scalarWeightOf(instruction);
      multiplies |= isProduct(instruction);
    }
  const uint64_t growth = size * (counted.trips - 1);
  const uint64_t scalarGrowth = scalars * (counted.trips - 1);
  const bool hasRoom = scalarGrowth <= room || !lanesMeetIn(*counted.loop);
  const unsigned factor = hasRoom && indexesThreadArray(*counted.loop, evolution) ? threadArrayFactor : 1;
  if (growth > std::max(budget.plain * factor, multiplies ? budget.withProducts : 0)) return false;
  room -= std::min(scalarGrowth, room);
  return true;
}

// The copies go in front of the loop, which is left unreachable.
void unroll(const CountedLoop& counted, const Structure& structure) {
  const Loop& loop = *counted.loop;
  BasicBlock *header = loop.getHeader(), *latch = loop.getLoopLatch(), *previous = loop.getLoopPreheader();
  const auto originals = structure.blocks().slice(structure.position(header), loop.getNumBlocks());
  SmallVector<Loop::Edge> exits;
  loop.getExitEdges(exits);
  SmallVector<Value*> carried;
  for (PHINode& phi : header->phis()) carried.push_back(phi.getIncomingValueForBlock(previous));

  for (unsigned trip = 1; trip <= counted.trips; ++trip) {
    ValueToValueMapTy values;
    const auto copyOf = [&](Value* value) { return values.count(value) ? static_cast<Value*>(values[value]) : value; };
    SmallVector<BasicBlock*> copies;
    for (BasicBlock* block : originals) {
      values[block] = copies.emplace_back(CloneBasicBlock(block, values));
      copies.back()->insertInto(header->getParent(), header);
    }
    for (auto [phi, value] : zip_equal(header->phis(), carried)) {
      auto* copy = cast<PHINode>(values[&phi]);
      values[&phi] = value;
      copy->eraseFromParent();
    }
    remapInstructionsInBlocks(copies, values);
    for (auto [phi, value] : zip_equal(header->phis(), carried)) value = copyOf(phi.getIncomingValueForBlock(latch));
    for (auto [from, to] : exits)
      for (PHINode& phi : to->phis())
        phi.addIncoming(copyOf(phi.getIncomingValueForBlock(from)), cast<BasicBlock>(values[from]));

    const bool leavesOnTrue = !loop.contains(counted.test->getTerminator()->getSuccessor(0));
    cast<BranchInst>(copyOf(counted.test->getTerminator()))
        ->setCondition(ConstantInt::getBool(header->getContext(), leavesOnTrue == (trip == counted.trips)));
    ReplaceInstWithInst(previous->getTerminator(), BranchInst::Create(copies.front()));
    previous = copies.back();
  }
  ReplaceInstWithInst(previous->getTerminator(), new UnreachableInst(header->getContext()));
}

} // namespace

unsigned scalarWeightOf(const Instruction& instruction) {
  if (isa<PHINode, ExtractElementInst, InsertElementInst, ShuffleVectorInst>(instruction)) return 0;
  const auto* vector = dyn_cast<FixedVectorType>(instruction.getType());
  return std::max(weightOf(instruction), 1U) * (vector ? vector->getNumElements() : 1);
}

bool indexesThreadArray(const Loop& loop, ScalarEvolution& evolution) {
  return any_of(loop.blocks(), [&](BasicBlock* block) {
    return any_of(*block, [&](Instruction& instruction) {
      Use* address = addressUse(instruction);
      return address && mayLiveInRegisters(*address) && !evolution.isLoopInvariant(evolution.getSCEV(*address), &loop);
    });
  });
}

bool lanesMeetIn(const Loop& loop) {
  return any_of(loop.blocks(), [](const BasicBlock* block) {
    return any_of(*block, [](const Instruction& instruction) { return isCollective(opOf(&instruction)); });
  });
}

bool unrollLoops(Function& function, UnrollBudget budget) {
  Structure structure(function);
  if (structure.loops().empty()) return false;
  SmallVector<CountedLoop> chosen;
  {
    Evolution analysis(function, structure.dominators(), structure.loops());
    ScalarEvolution& evolution = analysis.scalars;
    const auto outerFirst = structure.loops().getLoopsInPreorder();
    uint64_t room = roomForArrays(function);
    for (Loop* loop : reverse(outerFirst)) {
      if (!chosen.empty() && loop->contains(chosen.back().loop)) continue;
      if (const auto counted = count(*loop, evolution); counted && isWorthUnrolling(*counted, budget, room, evolution))
        chosen.push_back(*counted);
    }
  }
  for (const CountedLoop& counted : chosen) unroll(counted, structure);
  EliminateUnreachableBlocks(function);
  return !chosen.empty();
}

} // namespace metalloid::passes
