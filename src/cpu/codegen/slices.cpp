#include "cpu/codegen/slices.hpp"

#include "cpu/codegen/address_form.hpp"
#include "cpu/codegen/addresses.hpp"
#include "passes/analysis/lane_count.hpp"
#include "passes/analysis/lane_pattern.hpp"
#include "passes/primitives.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

// This bounds the time that comparing them takes.
constexpr size_t maxWrittenObjects = 16;

bool isPlain(const Instruction& instruction) {
  if (instruction.isAtomic() || instruction.isVolatile()) return false;
  if (isa<IntrinsicInst>(instruction)) return !instruction.mayReadOrWriteMemory();
  return !isa<CallInst>(instruction) ||
         is_contained({Op::Lane, Op::Simdgroup, Op::Threadgroup, Op::Geometry, Op::Never}, opOf(&instruction));
}

// Whether each lane keeps to a record of its own.
bool areLanesApart(ArrayRef<Instruction*> accesses, LanePatterns& patterns) {
  const AddressForm first(*accesses.front());
  int64_t begin = first.constant, end = begin;
  for (Instruction* access : accesses) {
    const AddressForm form(*access);
    if (!form.differsByAConstant(first)) return false;
    begin = std::min(begin, form.constant);
    end = std::max(end, form.constant + int64_t(access->getDataLayout().getTypeStoreSize(getLoadStoreType(access))));
  }
  LanePattern pattern = patterns.of(getLoadStorePointerOperand(accesses.front()));
  sort(pattern.offsets);
  const auto mayOverlap = [&](int64_t a, int64_t b) { return !isInt<30>(a) || !isInt<30>(b) || b - a < end - begin; };
  return pattern.runLength == ir::simdWidth && pattern.isCertain() &&
         std::ranges::adjacent_find(pattern.offsets, mayOverlap) == pattern.offsets.end();
}

bool areLanesIndependent(const Structure& structure, LanePatterns& patterns) {
  SmallVector<Instruction*> shared;
  SmallSetVector<const Value*, 4> written;
  for (Instruction& instruction : instructions(structure.function())) {
    Value* pointer = getLoadStorePointerOperand(&instruction);
    if (!pointer || instruction.hasMetadata(LLVMContext::MD_invariant_load) ||
        (getLoadStoreAddressSpace(&instruction) == ir::ThreadSpace && pointsToScratch(pointer)))
      continue;
    shared.push_back(&instruction);
    if (isa<StoreInst>(instruction)) written.insert(soleObject(pointer));
  }
  return !written.contains(nullptr) && written.size() <= maxWrittenObjects && all_of(written, [&](const Value* object) {
    const auto accesses = to_vector(make_filter_range(shared, [&](Instruction* access) {
      Value* pointer = getLoadStorePointerOperand(access);
      return soleObject(pointer) == object || !areDistinct(objectsOf(pointer), object);
    }));
    // Where the lanes of one store collide the last wins, in slices too.
    return none_of(accesses, [&](const Instruction* access) { return structure.loopOf(access->getParent()); }) &&
           (accesses.size() == 1 || areLanesApart(accesses, patterns));
  });
}

// The most bytes that a lane has in registers at once, if each value lives from its place in the order to its last use.
// Bytes, shorts and what follows from the lane's index are left out.
unsigned liveBytesOf(const Structure& structure, const Uniformity& uniformity, LanePatterns& patterns) {
  const DataLayout& layout = structure.function().getDataLayout();
  SmallPtrSet<const Value*, 32> live;
  unsigned bytes = 0, most = 0;
  const auto sizeOf = [&](const Value* value) { return unsigned(layout.getTypeStoreSize(value->getType())) / 4 * 4; };
  for (const BasicBlock* block : reverse(structure.blocks()))
    for (const Instruction& instruction : reverse(*block)) {
      if (live.erase(&instruction)) bytes -= sizeOf(&instruction);
      if (isa<PHINode>(instruction)) continue;
      for (const Value* operand : instruction.operand_values())
        if (uniformity.varies(operand) && !patterns.of(operand).isKnown() && live.insert(operand).second)
          bytes += sizeOf(operand);
      most = std::max(most, bytes);
    }
  return most;
}

void slice(Function& function) {
  const auto oldLanes = callsOf(function, Op::Lane), oldSimdgroups = callsOf(function, Op::Simdgroup);
  IRBuilder<> builder(&*function.getEntryBlock().getFirstInsertionPt());
  Value* number = createOp(builder, Op::Simdgroup, builder.getInt32Ty());
  CallInst* own = createOp(builder, Op::Lane, builder.getInt32Ty());
  own->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, sliceWidth)));
  Value* first = builder.CreateShl(number, Log2_32(sliceWidth));
  Value* lane = builder.CreateAdd(builder.CreateAnd(first, ir::simdWidth - 1), own, "", true, true);
  Value* simdgroup = builder.CreateLShr(first, Log2_32(ir::simdWidth));
  for (CallInst* old : oldLanes) replaceAndErase(*old, lane);
  for (CallInst* old : oldSimdgroups) replaceAndErase(*old, simdgroup);
  setLaneCount(function, sliceWidth);
}

// Some values varied only between the slices, such as the row in a threadgroup that is as wide as one.
void findUniformValues(Function& function) {
  const Structure structure(function);
  const Uniformity uniformity(structure);
  LanePatterns patterns(uniformity, function.getDataLayout());
  SmallPtrSet<const Value*, 16> uniform;
  SmallVector<std::pair<Instruction*, Value*>> replacements;
  for (BasicBlock* block : structure.blocks())
    for (Instruction& instruction : *block) {
      if (!uniformity.varies(&instruction)) continue;
      const LanePattern& pattern = patterns.of(&instruction);
      if (pattern.runLength != ir::simdWidth || !pattern.isCertain() || !all_equal(pattern.offsets)) continue;
      uniform.insert(&instruction);
      if (all_of(instruction.operand_values(),
                 [&](Value* operand) { return !uniformity.varies(operand) || uniform.contains(operand); }))
        continue;
      IRBuilder<> builder(&instruction);
      replacements.emplace_back(&instruction, patterns.evaluate(builder, &instruction, builder.getInt32(0)));
    }
  for (auto [instruction, value] : replacements) replaceAndErase(*instruction, value);
}

// As where an image wraps around. If a slice lies in one row, it divides half as often, and once for all its lanes.
bool dividesInTwoRows(Function& function, LanePatterns& patterns) {
  return any_of(instructions(function), [&](const Instruction& division) {
    return division.isIntDivRem() && !isa<Constant>(division.getOperand(1)) &&
           patterns.of(&division).runLength == sliceWidth;
  });
}

bool shouldSlice(Function& function, const Target& target) {
  if (!all_of(instructions(function), isPlain)) return false;
  const Structure structure(function);
  const Uniformity uniformity(structure);
  LanePatterns patterns(uniformity, function.getDataLayout());
  // A few spills cost less than the lanes' chains of instructions gain by overlapping.
  const bool spills = 2 * liveBytesOf(structure, uniformity, patterns) * ir::simdWidth >=
                      3 * target.vectorRegisters * target.vectorBytes;
  return (spills || dividesInTwoRows(function, patterns)) && areLanesIndependent(structure, patterns);
}

} // namespace

void sliceSimdgroups(Function& function, const Target& target) {
  if (!shouldSlice(function, target)) return;
  slice(function);
  findUniformValues(function);
}

} // namespace metalloid::cpu
