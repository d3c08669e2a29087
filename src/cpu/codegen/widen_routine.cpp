#include "cpu/codegen/widen_routine.hpp"

#include "cpu/codegen/merge_accesses.hpp"
#include "cpu/codegen/prefetch.hpp"
#include "cpu/codegen/reciprocal_root.hpp"
#include "cpu/codegen/widen.hpp"
#include "passes/lockstep/expand_simd.hpp"
#include "passes/lockstep/linearize.hpp"
#include "passes/pipeline.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {

void widenRoutine(Function& routine, const Target& target) {
  EliminateUnreachableBlocks(routine);
  // A Structure would otherwise make a return of its own, with no result.
  for (BasicBlock& block : routine)
    if (isa<ReturnInst>(block.back()) && &block != &routine.back()) {
      block.moveAfter(&routine.back());
      break;
    }
  runLlvmPasses(routine, "instsimplify,adce");
  METALLOID_PASS(mergeAccesses, routine);
  METALLOID_PASS(linearize, routine, isCheap);
  METALLOID_PASS(expandSimd, routine);
  METALLOID_PASS(prefetchRows, routine);
  METALLOID_PASS(prefetchStreams, routine, {});
  METALLOID_PASS(widen, routine, target, {});
  if (target.estimateReciprocalRoot) METALLOID_PASS(estimateReciprocalRoots, routine, target);
}

} // namespace metalloid::cpu
