#include "cuda/codegen/wide_accesses.hpp"

#include "cuda/codegen/alternative.hpp"
#include "ir/intrinsics.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace metalloid::cuda {
namespace {

// Two narrow accesses cost no more than the test.
constexpr unsigned minPieces = 4;

// The alignment that even a pointer cast from bytes nearly always has.
Align elementAlignment(const Instruction& access) {
  const uint64_t size = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)->getScalarType());
  return std::max(commonAlignment(Align(4), size), getLoadStoreAlignment(&access));
}

// The alignment that makes it the fewest instructions, as far as that is worth a test.
Align bestAlignment(const Instruction& access) {
  const Align whole = commonAlignment(Align(16), access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)));
  const bool isWorthATest = whole.value() >= minPieces * getLoadStoreAlignment(&access).value() &&
                            is_contained({ir::DeviceSpace, ir::ThreadgroupSpace}, getLoadStoreAddressSpace(&access));
  return isWorthATest ? whole : elementAlignment(access);
}

using Wanted = Align (*)(const Instruction&);

bool fallsShort(const Instruction& access, Wanted wanted) {
  return isa<LoadInst, StoreInst>(access) && getLoadStoreAlignment(&access) < wanted(access);
}

Value* areAligned(IRBuilderBase& builder, ArrayRef<Instruction*> accesses, Wanted wanted) {
  // Addresses that differ by a multiple of the alignment share a test.
  SmallMapVector<uint64_t, SmallSetVector<std::pair<Value*, uint64_t>, 4>, 2> addressesByMask;
  for (Instruction* access : accesses) {
    APInt offset(64, 0);
    Value* base =
        getLoadStorePointerOperand(access)->stripAndAccumulateConstantOffsets(access->getDataLayout(), offset, true);
    const uint64_t mask = wanted(*access).value() - 1;
    addressesByMask[mask].insert({base, offset.getZExtValue() & mask});
  }
  SmallVector<Value*> strayBits;
  for (const auto& [mask, addresses] : addressesByMask) {
    const auto lowBits = map_to_vector(addresses, [&](auto address) {
      return builder.CreateAdd(builder.CreatePtrToInt(address.first, builder.getInt32Ty()),
                               builder.getInt32(address.second));
    });
    strayBits.push_back(builder.CreateAnd(builder.CreateOr(lowBits), mask));
  }
  return builder.CreateIsNull(builder.CreateOr(strayBits));
}

bool isArithmetic(Instruction& instruction) {
  return !instruction.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&instruction);
}

// `accesses` are in one block, in order, with all their addresses computed before the first. They end up in the narrow
// copy.
void duplicate(ArrayRef<Instruction*> accesses, Wanted wanted) {
  ValueToValueMapTy wide;
  addLikelyCopy(
      *accesses.front(), *accesses.back(),
      [&](IRBuilderBase& builder) { return areAligned(builder, accesses, wanted); }, wide);
  for (Instruction* access : accesses) setLoadStoreAlignment(wide[access], wanted(*access));
}

} // namespace

void tryWideAccesses(Function& function) {
  SmallVector<SmallVector<Instruction*>> stretches;
  for (BasicBlock& block : function) {
    bool isOpen = false;
    for (Instruction& instruction : block) {
      // Lanes may take different copies, so nothing at which they meet can be in one.
      if (const auto* call = dyn_cast<CallInst>(&instruction); call && call->isConvergent()) isOpen = false;
      if (!fallsShort(instruction, bestAlignment)) continue;
      if (!isOpen || !hoist(getLoadStorePointerOperand(&instruction), *stretches.back().front(), isArithmetic))
        stretches.emplace_back();
      stretches.back().push_back(&instruction);
      isOpen = true;
    }
  }
  for (auto& stretch : reverse(stretches)) {
    if (any_of(stretch, [](Instruction* access) { return bestAlignment(*access) > elementAlignment(*access); }))
      duplicate(stretch, bestAlignment);
    erase_if(stretch, [](Instruction* access) { return !fallsShort(*access, elementAlignment); });
    if (!stretch.empty()) duplicate(stretch, elementAlignment);
  }
}

} // namespace metalloid::cuda
