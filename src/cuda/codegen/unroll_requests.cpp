#include "cuda/codegen/unroll_requests.hpp"

#include "passes/analysis/evolution.hpp"
#include "passes/analysis/structure.hpp"
#include "passes/lockstep/unroll.hpp"
#include "passes/primitives.hpp"

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

constexpr uint64_t largestUnrolledLoop = 2500;

bool multiplies(const Loop& loop) {
  return any_of(loop.blocks(), [](const BasicBlock* block) {
    return any_of(*block, [](const Instruction& each) {
      return is_contained({Op::MatrixMultiply, Op::FragmentMultiply, Op::Native}, opOf(&each));
    });
  });
}

// Returns how many scalar operations the loop will be.
uint64_t limit(Loop& loop, LoopInfo& loops, ScalarEvolution& evolution) {
  uint64_t size = 0;
  for (Loop* inner : loop) size += limit(*inner, loops, evolution);
  for (const BasicBlock* block : loop.blocks())
    if (loops.getLoopFor(block) == &loop)
      for (const Instruction& instruction : *block) size += scalarWeightOf(instruction);
  const bool isAsked = getBooleanLoopAttribute(&loop, "llvm.loop.unroll.full") ||
                       getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable");
  if (!isAsked) return size;
  const uint64_t unrolled = size * std::max(evolution.getSmallConstantTripCount(&loop), 1U);
  if (unrolled <= largestUnrolledLoop || multiplies(loop)) return unrolled;
  if (indexesThreadArray(loop, evolution) && !lanesMeetIn(loop)) return unrolled;
  loop.setLoopAlreadyUnrolled();
  return size;
}

} // namespace

void limitUnrollRequests(Function& function) {
  Structure structure(function);
  if (structure.loops().empty()) return;
  Evolution analysis(function, structure.dominators(), structure.loops());
  for (Loop* loop : structure.loops()) limit(*loop, structure.loops(), analysis.scalars);
}

} // namespace metalloid::cuda
