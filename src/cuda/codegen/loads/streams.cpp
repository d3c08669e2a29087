#include "cuda/codegen/loads/streams.hpp"

#include "passes/analysis/loop_weight.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

constexpr unsigned shortestLoop = 96, mostStreams = 20;

bool isLongAndPlain(const Loop& loop) {
  const auto hasBarrier = [](const BasicBlock* block) {
    return any_of(*block, [](const Instruction& each) { return opOf(&each) == Op::ThreadgroupBarrier; });
  };
  return loop.isInnermost() && loop.getLoopPreheader() && loop.getLoopLatch() && weightOf(loop) >= shortestLoop &&
         none_of(loop.blocks(), hasBarrier);
}

void addToStream(SmallVectorImpl<LoadStream>& streams, LoadInst& load, const Loop& loop, ScalarEvolution& evolution) {
  const auto* address = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(load.getPointerOperand()));
  if (!address || address->getLoop() != &loop) return;
  const auto* step = dyn_cast<SCEVConstant>(address->getStepRecurrence(evolution));
  if (!step || !isInt<24>(step->getAPInt().getSExtValue())) return;
  for (LoadStream& stream : streams)
    if (const auto distance = evolution.computeConstantDifference(address->getStart(), stream.start);
        distance && step->getAPInt() == uint64_t(stream.step))
      return stream.members.push_back({&load, distance->getSExtValue()});
  if (SCEVExpander(evolution, "stream").isSafeToExpandAt(address->getStart(), loop.getLoopPreheader()->getTerminator()))
    streams.push_back({address->getStart(), step->getAPInt().getSExtValue(), {{&load, 0}}});
}

} // namespace

SmallVector<LoadStream, 0> streamsOf(const Loop& loop, ScalarEvolution& evolution) {
  if (!isLongAndPlain(loop)) return {};
  SmallVector<LoadStream, 0> streams;
  for (BasicBlock* block : loop.blocks())
    for (Instruction& instruction : *block) {
      auto* load = dyn_cast<LoadInst>(&instruction);
      if (load && load->isSimple() && load->getPointerAddressSpace() == ir::DeviceSpace)
        addToStream(streams, *load, loop, evolution);
      if (streams.size() > mostStreams) return {};
    }
  return streams;
}

} // namespace metalloid::cuda
