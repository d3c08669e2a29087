#include "cuda/codegen/folding.hpp"

#include "passes/defer_atomics.hpp"
#include "passes/merge_simdgroups.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

// Larger kernels would run out of registers, or have enough to do already.
constexpr unsigned maxMergedInstructions = 1600;
// Each warp needs its own, and a multiprocessor must still hold most of its warps.
constexpr unsigned maxThreadgroupMemory = 4096;
// A thread that loads more keeps the memory busy as it is.
constexpr unsigned maxBytesLoaded = 8;

constexpr unsigned warpsPerBlock = 4;
constexpr unsigned simdgroupsPerWarp = 8;
constexpr unsigned groupsPerAtomic = 16;

bool isWorthwhile(Function& function, const PreparedKernel& kernel, unsigned simdgroups) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> backEdges;
  FindFunctionBackedges(function, backEdges);
  const auto isUsedThreadgroupMemory = [](const Argument& argument) {
    return argument.getType()->getPointerAddressSpace() == ir::ThreadgroupSpace && !argument.use_empty();
  };
  if (!backEdges.empty() || kernel.threadgroupMemory > maxThreadgroupMemory ||
      any_of(function.args(), isUsedThreadgroupMemory))
    return false;

  uint64_t size = 0, loaded = 0;
  for (Instruction& instruction : instructions(function)) {
    size += weightOf(instruction);
    const auto* load = dyn_cast<LoadInst>(&instruction);
    if (load && load->getPointerAddressSpace() == ir::DeviceSpace)
      loaded += function.getDataLayout().getTypeStoreSize(load->getType());
  }
  return size * simdgroups <= maxMergedInstructions && loaded <= maxBytesLoaded;
}

} // namespace

Folding foldIfWorthwhile(Function& function, const PreparedKernel& kernel, const ir::Variant& variant) {
  const unsigned simdgroups = divideCeil(variant.mostThreads(), ir::simdWidth);
  if (!variant.manyGroups || !variant.hasGroupSize() || !isWorthwhile(function, kernel, simdgroups) ||
      !canMergeSimdgroups(function))
    return {};
  const bool defersAtomics = markDeferrableAtomics(function);
  mergeSimdgroups(function, simdgroups);
  return {warpsPerBlock, defersAtomics ? groupsPerAtomic : std::max(1U, simdgroupsPerWarp / simdgroups)};
}

} // namespace metalloid::cuda
