#include "cpu/codegen/rows/loop_accesses.hpp"

#include "cpu/codegen/address_form.hpp"
#include "cpu/codegen/spans.hpp"
#include "passes/analysis/lane_count.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

void findSteps(LoopAccess& access, const Loop& loop, ScalarEvolution& evolution) {
  Value* offset = baseAndOffset(access.pointer()).second;
  const SCEV* place = evolution.getSCEV(offset ? offset : access.pointer());
  if (evolution.isLoopInvariant(place, &loop)) access.start = place;
  const auto* sequence = dyn_cast<SCEVAddRecExpr>(place);
  if (!sequence || sequence->getLoop() != &loop) return;
  if (const auto* step = dyn_cast<SCEVConstant>(sequence->getStepRecurrence(evolution))) {
    access.start = sequence->getStart();
    access.step = step->getAPInt().getSExtValue();
  }
}

} // namespace

bool LoopAccess::mayReadOn() const {
  return isa<LoadInst>(instruction) && start && step >= 0 && mayReadPast(pointer());
}

SmallVector<LoopAccess> accessesIn(const Loop& loop, const Structure& structure, const Uniformity& uniformity,
                                   LanePatterns& patterns, ScalarEvolution& evolution) {
  using enum LoopAccess::Lanes;
  SmallVector<LoopAccess> accesses;
  for (BasicBlock* block : loop.blocks())
    for (Instruction& instruction : *block) {
      if (!isa<LoadInst, StoreInst>(instruction) || structure.loopOf(block) != &loop) continue;
      const Value* pointer = getLoadStorePointerOperand(&instruction);
      const unsigned size = instruction.getDataLayout().getTypeStoreSize(getLoadStoreType(&instruction));
      const Spans spans = findSpans(patterns.of(pointer), laneCountOf(structure.function()), size, 1);
      const auto lanes = !uniformity.varies(pointer) ? Same : spans.all.empty() || spans.isSparse() ? Far : Close;
      findSteps(accesses.emplace_back(LoopAccess{&instruction, size, lanes}), loop, evolution);
    }
  return accesses;
}

bool pauses(const Loop& loop) {
  return any_of(loop.blocks(), [](const BasicBlock* block) {
    return any_of(*block, [](const Instruction& instruction) {
      return opOf(&instruction) == Op::ThreadgroupBarrier || watchesMemory(instruction);
    });
  });
}

} // namespace metalloid::cpu
