#include "cpu/codegen/compile.hpp"

#include "cpu/codegen/addresses.hpp"
#include "cpu/codegen/expand_bfloat.hpp"
#include "cpu/codegen/matrix/products.hpp"
#include "cpu/codegen/merge_accesses.hpp"
#include "cpu/codegen/missing_instructions.hpp"
#include "cpu/codegen/narrow_integers.hpp"
#include "cpu/codegen/order_atomics.hpp"
#include "cpu/codegen/partial_sums.hpp"
#include "cpu/codegen/prefetch.hpp"
#include "cpu/codegen/promote_integers.hpp"
#include "cpu/codegen/reciprocal_root.hpp"
#include "cpu/codegen/rows/hoist_invariants.hpp"
#include "cpu/codegen/rows/row_loops.hpp"
#include "cpu/codegen/sliced_loops.hpp"
#include "cpu/codegen/slices.hpp"
#include "cpu/codegen/tally_atomics.hpp"
#include "cpu/codegen/threadgroup_loop.hpp"
#include "cpu/codegen/widen.hpp"
#include "cpu/codegen/widen_masks.hpp"
#include "passes/emit_code.hpp"
#include "passes/fragment_products.hpp"
#include "passes/grids/bind_dispatch.hpp"
#include "passes/grids/merge_simdgroups.hpp"
#include "passes/inline_math.hpp"
#include "passes/lockstep/confine_accesses.hpp"
#include "passes/lockstep/expand_simd.hpp"
#include "passes/lockstep/linearize.hpp"
#include "passes/lockstep/settle_alignment.hpp"
#include "passes/lockstep/simplify.hpp"
#include "passes/lockstep/split_inductions.hpp"
#include "passes/pipeline.hpp"
#include "passes/prepare/inline_calls.hpp"
#include "passes/primitives.hpp"
#include "passes/split_blocks.hpp"
#include "passes/textures/expand_textures.hpp"
#include "passes/tidy.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

// One instruction becomes two to eight once it is 32 lanes wide.
constexpr unsigned unrollBudget = 192;
constexpr unsigned maxMergedInstructions = 1600;
// Each check adds blocks, and LLVM's optimisations take time with the square of their number.
constexpr unsigned maxOptimizedCheckedBlocks = 4000;

// It spares the switches between SIMD-groups, which matter only where there is little between barriers.
bool isWorthMerging(Function& function, unsigned simdgroups) {
  return simdgroups > 1 && function.getInstructionCount() * simdgroups <= maxMergedInstructions &&
         !callsOf(function, Op::ThreadgroupBarrier).empty() && canMergeSimdgroups(function);
}

// A kernel that only writes a buffer, from so many threads, would fill the caches with what it does not need.
SmallVector<const Value*> streamedArguments(Function& function, const PreparedKernel& kernel,
                                            const ir::Variant& variant) {
  SmallVector<const Value*> streamed;

  if (!variant.outgrowsCaches || !variant.disjoint || hasFence(function)) return streamed;
  for (auto [parameter, argument, use] : zip_equal(function.args(), kernel.arguments, kernel.uses))
    if (ir::addressSpaceOf(argument.kind) == ir::DeviceSpace && use.written && !use.read)
      streamed.push_back(&parameter);
  return streamed;
}

// Such code is long chains of instructions, which run best with those of all lanes side by side.
bool isMostlyMath(const Function& function) {
  unsigned math = 0, all = 0;
  for (const Instruction& instruction : instructions(function)) {
    all += weightOf(instruction);
    if (opOf(&instruction) == Op::Math) math += weightOf(instruction);
  }
  return 3 * math > all;
}

SmallVector<StringRef> unwantedPasses(bool keepsOrder) {
  // The first would carry arithmetic past the tests of later accesses, and the others gain nothing for their time.
  SmallVector<StringRef> passes{"machine-sink", "loop-reduce", "post-RA-sched", "postmisched"};
  if (keepsOrder) passes.emplace_back("machine-scheduler");
  return passes;
}

void dropDeadCode(Function& function) { runLlvmPasses(function, "adce"); }

void inlineRoutines(Function& function) {
  for (CallInst* call : callsOfDefinitions(function)) {
    Function* routine = call->getCalledFunction();
    if (!routine->hasFnAttribute(Attribute::AlwaysInline)) continue;
    inlineCall(*call);
    if (routine->use_empty()) routine->eraseFromParent();
  }
}

void optimizeVectors(Function& function, TargetMachine& machine) {
  runLlvmPasses(
      function,
      "sroa,early-cse<memssa>,simplifycfg,combine,loop-mssa(loop-rotate,licm),early-cse<memssa>,simplifycfg,adce",
      &machine);
  splitLongBlocks(function);
}

void forgoOptimization(Function& function, TargetMachine& machine) {
  runLlvmPasses(function, "sroa,adce", &machine);
  splitLongBlocks(function);
  machine.setOptLevel(CodeGenOptLevel::None);
  machine.setO0WantsFastISel(false);
}

} // namespace

std::string compile(const PreparedKernel& kernel, const ir::Variant& variant, const Target& target, bool assembly) {
  const auto machine = target.createMachine();
  const LoadedKernel loaded(kernel, *machine);
  Function& function = *loaded.function;

  METALLOID_PASS(expandTextures, function, kernel, variant);
  METALLOID_PASS(bindDispatch, function, kernel, variant);
  METALLOID_PASS(simplify, function, unrollBudget);
  // For the pointers that have just left a thread's array.
  METALLOID_PASS(markInvariantLoads, function, kernel, variant);
  const SmallVector<Tally, 1> tallies = tallyAtomics(function);
  dumpIr("tallyAtomics", *loaded.module);
  ir::Variant merged = variant;
  const unsigned simdgroups = divideCeil(variant.mostThreads(), ir::simdWidth);
  if (variant.manyGroups && variant.hasGroupSize() && isWorthMerging(function, simdgroups)) {
    METALLOID_PASS(mergeSimdgroups, function, simdgroups);
    METALLOID_PASS(simplify, function, unrollBudget);
    merged.groupSize = {ir::simdWidth, 1, 1};
  }
  METALLOID_PASS(expandFragmentProducts, function);
  METALLOID_PASS(settleAlignment, function, kernel, variant);
  // Again, for the pointers that were in a thread's array.
  METALLOID_PASS(confineAccesses, function);
  const bool isMath = isMostlyMath(function);
  METALLOID_PASS(inlineMath, function, markFastReciprocalRoots);
  METALLOID_PASS(expandBFloat, function);
  METALLOID_PASS(scalarize, function);
  METALLOID_PASS(rewriteAddresses, function, variant.smallBuffers);
  // After the addresses, whose offsets are inductions too.
  METALLOID_PASS(splitInductions, function);
  METALLOID_PASS(dropDeadCode, function);
  METALLOID_PASS(tidy, function);
  if (!isMath) METALLOID_PASS(sliceSimdgroups, function, target);
  METALLOID_PASS(hoistInvariants, function);
  METALLOID_PASS(planRowLoops, function, target);
  METALLOID_PASS(sliceLongLoops, function, target);
  METALLOID_PASS(mergeAccesses, function);
  METALLOID_PASS(narrowIntegers, function);
  METALLOID_PASS(dropDeadCode, function);
  METALLOID_PASS(linearize, function, isCheap);
  METALLOID_PASS(expandSimd, function);
  METALLOID_PASS(yieldInSpinLoops, function);
  METALLOID_PASS(multiplyInTiles, function, target);
  METALLOID_PASS(prefetchRows, function);
  const auto streamed = streamedArguments(function, kernel, variant);
  METALLOID_PASS(prefetchStreams, function, streamed);
  METALLOID_PASS(widen, function, target, streamed);
  if (target.estimateReciprocalRoot) METALLOID_PASS(estimateReciprocalRoots, function, target);
  METALLOID_PASS(inlineRoutines, function);
  // What is dead now would otherwise be kept across barriers.
  METALLOID_PASS(dropDeadCode, function);
  Function& entry = buildThreadgroupLoop(function, kernel, merged);
  dumpIr("buildThreadgroupLoop", *loaded.module);
  METALLOID_PASS(applyTallies, entry, tallies);
  // From here it is the code of one thread of the host, and any optimisation is right.
  if (!kernel.events.empty() && entry.size() > maxOptimizedCheckedBlocks)
    METALLOID_PASS(forgoOptimization, entry, *machine);
  else
    METALLOID_PASS(optimizeVectors, entry, *machine);
  METALLOID_PASS(keepPartialSums, entry);
  METALLOID_PASS(promoteIntegers, entry);
  if (!target.comparesUnsigned) METALLOID_PASS(flipUnsignedComparisons, entry);
  if (!target.countsBitsOfWords) METALLOID_PASS(sumBitCountsInBytes, entry);
  METALLOID_PASS(prefetchStridedLoads, entry);
  if (!target.hasMaskRegisters) {
    METALLOID_PASS(keepBlends, entry);
    METALLOID_PASS(keepMasksWide, entry);
  }
  if (target.reordersAccesses) METALLOID_PASS(orderAtomics, entry);
  return emitCode(entry, *machine, assembly, unwantedPasses(isMath));
}

} // namespace metalloid::cpu
