#include "cuda/codegen/conflicts.hpp"

#include "passes/lockstep/expand_simd.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

using Offsets = std::array<int64_t, ir::simdWidth>;

bool areDistinct(const Value* a, const Value* b) {
  // One buffer may be bound in both the device and the constant space.
  const auto memoryOf = [](const Value* object) {
    const unsigned space = object->getType()->getPointerAddressSpace();
    return space == ir::ConstantSpace ? ir::DeviceSpace : space;
  };
  const unsigned spaceA = memoryOf(a), spaceB = memoryOf(b);
  if (spaceA != spaceB && spaceA != ir::ThreadSpace && spaceB != ir::ThreadSpace) return true;
  return a != b && isIdentifiedObject(a) && isIdentifiedObject(b);
}

bool onlyReads(const SharedAccess& access) {
  return isa<LoadInst>(access.instruction) || !access.instruction->mayWriteToMemory();
}

uint64_t sizeOf(const SharedAccess& access) {
  return access.instruction->getDataLayout().getTypeStoreSize(accessedType(*access.instruction));
}

// Whether two different lanes' bytes can overlap, when addresses are known only in their low `bits` bits.
bool lanesOverlap(const Offsets& a, uint64_t sizeA, const Offsets& b, uint64_t sizeB, int64_t shift, unsigned bits) {
  const uint64_t mask = maskTrailingOnes<uint64_t>(bits);
  for (unsigned first = 0; first < ir::simdWidth; ++first)
    for (unsigned second = 0; second < ir::simdWidth; ++second) {
      const uint64_t distance = uint64_t(b[second]) + shift - a[first];
      if (first != second && ((distance & mask) < sizeA || (-distance & mask) < sizeB)) return true;
    }
  return false;
}

// Both addresses are one value plus a constant, and that value keeps the lanes far enough apart.
bool shareABaseApart(const SharedAccess& a, const SharedAccess& b, LanePatterns& patterns) {
  const DataLayout& layout = a.instruction->getDataLayout();
  APInt offsetA(64, 0), offsetB(64, 0);
  const Value* base = a.pointer->stripAndAccumulateConstantOffsets(layout, offsetA, true);
  if (base != b.pointer->stripAndAccumulateConstantOffsets(layout, offsetB, true)) return false;
  const LanePattern& pattern = patterns.of(base);
  unsigned exactBits = 64;
  for (const CastInst* extension : pattern.extensions)
    exactBits = std::min(exactBits, extension->getSrcTy()->getIntegerBitWidth());
  return pattern.runLength == ir::simdWidth && !lanesOverlap(pattern.offsets, sizeOf(a), pattern.offsets, sizeOf(b),
                                                             (offsetB - offsetA).getSExtValue(), exactBits);
}

// The low bits of the offsets into one object already tell the lanes apart, whatever the bases are.
bool lowBitsDiffer(const SharedAccess& a, const SharedAccess& b, LanePatterns& patterns) {
  if (a.objects.size() != 1 || a.objects != b.objects) return false;
  const LanePattern &first = patterns.of(a.pointer), &second = patterns.of(b.pointer);
  return first.isKnown() && second.isKnown() &&
         !lanesOverlap(first.offsets, sizeOf(a), second.offsets, sizeOf(b), 0,
                       std::min(first.baseZeros, second.baseZeros));
}

} // namespace

SmallVector<SharedAccess, 1> sharedAccessesOf(Instruction& instruction) {
  SmallVector<SharedAccess, 1> accesses;
  if (opOf(&instruction) == Op::Region) {
    auto& call = cast<CallInst>(instruction);
    for (Instruction& inner : instructions(*call.getCalledFunction()))
      for (const SharedAccess& access : sharedAccessesOf(inner)) {
        SharedAccess outer{access.instruction, nullptr, {}};
        for (const Value* object : access.objects) {
          const auto* parameter = dyn_cast<Argument>(object);
          outer.objects.append(objectsOf(parameter ? call.getArgOperand(parameter->getArgNo()) : object));
        }
        if (!all_of(outer.objects, IsaPred<AllocaInst>)) accesses.push_back(outer);
      }
  } else if (opOf(&instruction) == Op::Native) {
    for (Value* operand : cast<CallInst>(instruction).args())
      if (operand->getType()->isPointerTy()) accesses.push_back({&instruction, nullptr, objectsOf(operand)});
  } else if (Use* address = addressUse(instruction)) {
    if (!instruction.hasMetadata(LLVMContext::MD_invariant_load) && !pointsToThreadMemory(*address))
      accesses.push_back({&instruction, *address, objectsOf(*address)});
  }
  return accesses;
}

bool mayConflict(const SharedAccess& a, const SharedAccess& b, bool sameIteration, LanePatterns& patterns) {
  if (onlyReads(a) && onlyReads(b)) return false;
  if (all_of(a.objects, [&](const Value* one) {
        return all_of(b.objects, [&](const Value* other) { return areDistinct(one, other); });
      }))
    return false;
  if (const auto merging = mergingOf(*a.instruction);
      merging && merging == mergingOf(*b.instruction) && sizeOf(a) == sizeOf(b))
    return false;
  if (!a.pointer || !b.pointer) return true;
  return !lowBitsDiffer(a, b, patterns) && !(sameIteration && shareABaseApart(a, b, patterns));
}

} // namespace metalloid::cuda
