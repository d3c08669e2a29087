#include "cuda/codegen/ptx.hpp"

#include "cuda/codegen/coarsen.hpp"
#include "cuda/codegen/constant_offsets.hpp"
#include "cuda/codegen/defer_atomics.hpp"
#include "cuda/codegen/driver_bugs.hpp"
#include "cuda/codegen/entry.hpp"
#include "cuda/codegen/finish.hpp"
#include "cuda/codegen/folding.hpp"
#include "cuda/codegen/forward_stores.hpp"
#include "cuda/codegen/guard.hpp"
#include "cuda/codegen/join_stores.hpp"
#include "cuda/codegen/large_frames.hpp"
#include "cuda/codegen/loads/cover.hpp"
#include "cuda/codegen/loads/join.hpp"
#include "cuda/codegen/loads/pipeline.hpp"
#include "cuda/codegen/loads/prefetch.hpp"
#include "cuda/codegen/loads/spread_banks.hpp"
#include "cuda/codegen/lower_ops.hpp"
#include "cuda/codegen/matrix/products.hpp"
#include "cuda/codegen/matrix/staging.hpp"
#include "cuda/codegen/order_lanes.hpp"
#include "cuda/codegen/overlap.hpp"
#include "cuda/codegen/regions.hpp"
#include "cuda/codegen/small_integers.hpp"
#include "cuda/codegen/subnormals.hpp"
#include "cuda/codegen/texture_units.hpp"
#include "cuda/codegen/unroll_requests.hpp"
#include "cuda/codegen/wide_accesses.hpp"
#include "passes/emit_code.hpp"
#include "passes/grids/assume_strides.hpp"
#include "passes/grids/bind_dispatch.hpp"
#include "passes/inline_math.hpp"
#include "passes/lockstep/confine_accesses.hpp"
#include "passes/lockstep/even_loops.hpp"
#include "passes/lockstep/expand_simd.hpp"
#include "passes/lockstep/flatten_choices.hpp"
#include "passes/lockstep/linearize.hpp"
#include "passes/lockstep/settle_alignment.hpp"
#include "passes/lockstep/simplify.hpp"
#include "passes/lockstep/split_inductions.hpp"
#include "passes/pipeline.hpp"
#include "passes/tidy.hpp"
#include "support/error.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <mutex>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

// Products are joined, and their loads shared, only within a block.
constexpr UnrollBudget unrollBudget{512, 4096};
// A vote and a jump are worth it past this many instructions.
constexpr unsigned maxCheapBlock = 32;

// The driver compiles PTX for any later card.
std::unique_ptr<TargetMachine> createMachine(unsigned architecture) {
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    // What is left over runs one iteration, and one load, at a time. The driver unrolls the main loop further.
    setLlvmOption("unroll-max-count", "4");
  });
  if (architecture < 70) fail("a GPU of compute capability 7.0 or later is needed");
  const unsigned known = architecture >= 90 ? 90 : architecture >= 80 ? 80 : architecture >= 75 ? 75 : 70;
  const Triple triple("nvptx64-nvidia-cuda");
  std::string error;
  const Target* backEnd = TargetRegistry::lookupTarget(triple, error);
  invariant(backEnd != nullptr, error);
  // For PTX 8.0, LLVM would use arithmetic on pairs of 16-bit integers, which then gives wrong results.
  constexpr const char* version = "+ptx78";
  TargetOptions options;
  options.MCOptions.AsmVerbose = true; // avoidDriverBugs reads the comments.
  return std::unique_ptr<TargetMachine>(backEnd->createTargetMachine(
      triple, fmt::format("sm_{}", known), version, options, Reloc::PIC_, {}, CodeGenOptLevel::Aggressive));
}

void pinLockstep(Function& function) {
  if (lanesAreIndependent(function)) return;
  METALLOID_PASS(outlineRegions, function);
  METALLOID_PASS(linearize, function, [](const BasicBlock& block) { return block.size() <= maxCheapBlock; });
  METALLOID_PASS(expandSimd, function);
  METALLOID_PASS(orderLanes, function);
  METALLOID_PASS(guardInactiveLanes, function);
  METALLOID_PASS(inlineRegions, function);
}

std::optional<Ptx> generate(const engine::Kernel& kernel, const ir::Variant& variant, unsigned architecture,
                            bool expectsStaging) {
  const auto machine = createMachine(architecture);
  const LoadedKernel loaded(kernel.prepared(), *machine);
  Function& function = *loaded.function;

  Ptx ptx;
  METALLOID_PASS(expandWithTextureUnits, function, kernel.prepared(), variant, ptx);
  METALLOID_PASS(bindDispatch, function, kernel.prepared(), variant);
  METALLOID_PASS(assumeStrides, function, kernel.prepared(), variant);
  METALLOID_PASS(simplify, function, unrollBudget);
  if (evenOutLoops(function, variant)) METALLOID_PASS(simplify, function, unrollBudget);
  // For the pointers that have just left a thread's array.
  METALLOID_PASS(markInvariantLoads, function, kernel.prepared(), variant);
  const bool isFrameLarge = hasLargeFrame(function);
  if (!isFrameLarge) ptx.folding = foldIfWorthwhile(function, kernel.prepared(), variant);
  dumpIr("foldIfWorthwhile", *loaded.module);
  if (ptx.folding.warpsPerBlock) METALLOID_PASS(simplify, function, unrollBudget);
  METALLOID_PASS(settleAlignment, function, kernel.prepared(), variant);
  // Again, for the pointers that were in a thread's array.
  METALLOID_PASS(confineAccesses, function);
  // It shows how the lanes' addresses relate in loops.
  METALLOID_PASS(splitInductions, function);
  METALLOID_PASS(tidy, function);
  METALLOID_PASS(flattenChoices, function);
  METALLOID_PASS(forwardRewrittenStores, function);
  // What the passes from here on take for a threadgroup is a block.
  ir::Variant block = variant;
  if (canStage(variant, architecture) && !ptx.folding)
    ptx.folding.simdgroupsInStep = coarsenSimdgroups(function, variant);
  if (ptx.folding.simdgroupsInStep > 1) block.groupSize = {ptx.folding.threadsPerBlock(variant.mostThreads()), 1, 1};
  dumpIr("coarsenSimdgroups", *loaded.module);
  const LaneOrder order = useTensorCores(function, block, architecture, expectsStaging);
  dumpIr("useTensorCores", *loaded.module);
  if (order == LaneOrder::TensorCore && canStage(variant, architecture)) {
    const std::optional<uint32_t> size = stageTiles(function, block, architecture);
    if (!size) return std::nullopt;
    ptx.stagingSize = *size;
  }
  dumpIr("stageTiles", *loaded.module);
  METALLOID_PASS(spreadLoadsOverBanks, function, block, order);
  METALLOID_PASS(joinNeighbouringLoads, function);
  METALLOID_PASS(joinNeighbouringStores, function, block);
  METALLOID_PASS(prefetchStreams, function, block);
  METALLOID_PASS(limitUnrollRequests, function);
  const bool staysTogether = passesBarriersTogether(function);
  pinLockstep(function);
  METALLOID_PASS(revealStrides, function);
  if (variant.smallBuffers) METALLOID_PASS(hoistConstantOffsets, function);
  METALLOID_PASS(lowerWarpOps, function, architecture, order);
  METALLOID_PASS(inlineMath, function, useApproximateMath);
  Function& entry = buildEntry(function, kernel.prepared(), variant, ptx);
  dumpIr("buildEntry", *loaded.module);
  METALLOID_PASS(deferAtomics, entry);
  // Every collective op is now reached by the whole warp, so the optimiser may do as it likes between them.
  METALLOID_PASS(optimize, entry, *machine);
  METALLOID_PASS(restoreInvariance, entry, kernel.prepared(), variant);
  METALLOID_PASS(pinLoopBounds, entry);
  METALLOID_PASS(coverMisalignedLoads, entry);
  METALLOID_PASS(pipelineLoads, entry, block.mostThreads(), staysTogether);
  METALLOID_PASS(tryWideAccesses, entry);
  METALLOID_PASS(multiplyWithoutConverting, entry);
  METALLOID_PASS(permuteBytes, entry);
  METALLOID_PASS(lowerInstructions, entry);
  // A launch is a small part of a large grid's time, and grids take turns in the memory for large variables. The
  // texture units' cache is emptied only between grids.
  ptx.canOverlap = architecture >= 90 && !variant.manyGroups && !isFrameLarge && !ptx.filtered[0];
  if (ptx.canOverlap) METALLOID_PASS(allowOverlap, entry);
  if (isFrameLarge) ptx.frameSize = moveLargeVariables(entry);
  dumpIr("moveLargeVariables", *loaded.module);
  // That may have replaced the entry.
  Function& finished = *loaded.module->getFunction(entryNameOf(kernel.prepared()));
  // Products gain from a second block, where other kernels gain from more loads in flight.
  if (order == LaneOrder::TensorCore) dropNeedlessBound(finished);
  ptx.text = avoidDriverBugs(flushOnlyFloatArithmetic(emitCode(finished, *machine, /*assembly=*/true)));
  if (dumpsIr()) errs() << "// *** PTX ***\n" << ptx.text;
  return ptx;
}

} // namespace

Ptx generatePtx(const engine::Kernel& kernel, const ir::Variant& variant, unsigned architecture) {
  std::optional<Ptx> ptx = generate(kernel, variant, architecture, canStage(variant, architecture));
  return *std::move(ptx ? ptx : generate(kernel, variant, architecture, false));
}

void generatePtxIfAsked(const engine::Kernel& kernel, const ir::Variant& variant) {
  const StringRef setting = std::getenv("METALLOID_ALSO_PTX");
  const bool isInstrumented = !kernel.prepared().events.empty();
  if (setting.empty() || isInstrumented) return;
  unsigned architecture = 0;
  if (!to_integer(setting, architecture, 10))
    fail("METALLOID_ALSO_PTX is '{}', and must be a compute capability, as 90 for 9.0", setting.str());
  generatePtx(kernel, variant, architecture);
}

} // namespace metalloid::cuda
