#include "cuda/codegen/coarsen.hpp"

#include "cuda/codegen/large_frames.hpp"
#include "cuda/codegen/registers.hpp"
#include "passes/analysis/offsets.hpp"
#include "passes/primitives.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

// A multiprocessor has four tensor cores.
constexpr unsigned fewestWarps = 4, mostInStep = 4;
constexpr unsigned mostCarriedWords = 176, mostInstructions = 24000;
// Each doubling must leave no more than this share of the loads.
constexpr double worthwhileShare = 0.8;

// The blocks after `start` and up to its later twin, through which SIMD-groups may go different ways.
struct Region {
  unsigned start, end;
};

// In order, and none inside another. Nothing unless the whole threadgroup passes each barrier together.
std::optional<SmallVector<Region>> divergentRegionsOf(const Structure& structure, const Uniformity& uniformity) {
  SmallVector<Region> regions;
  for (auto [position, block] : enumerate(structure.blocks())) {
    if (!uniformity.varies(block->getTerminator()) || (!regions.empty() && position < regions.back().end)) continue;
    const auto encloses = [&](const BasicBlock* start) {
      return structure.laterTwinOf(start) && structure.position(structure.laterTwinOf(start)) > position;
    };
    const DomTreeNode* node = structure.dominators().getNode(block);
    while (node && !encloses(node->getBlock())) node = node->getIDom();
    if (!node) return std::nullopt;
    const Region region{structure.position(node->getBlock()),
                        structure.position(structure.laterTwinOf(node->getBlock()))};
    while (!regions.empty() && regions.back().start >= region.start) regions.pop_back();
    regions.push_back(region);
  }
  for (const Region region : regions)
    for (const BasicBlock* block : structure.blocks().slice(region.start + 1, region.end - region.start - 1))
      if (any_of(*block, [](const Instruction& each) { return opOf(&each) == Op::ThreadgroupBarrier; }))
        return std::nullopt;
  return regions;
}

bool isProduct(const Instruction& instruction) {
  return is_contained({Op::MatrixMultiply, Op::FragmentMultiply}, opOf(&instruction));
}

// For each load, the bits of the SIMD-group's index that its address depends on.
using Dependences = DenseMap<const Instruction*, unsigned>;

unsigned bitsThatMove(LoadInst& load, Offsets& offsets) {
  const std::optional<Polynomial>& address = offsets.of(load.getPointerOperand());
  // A polynomial is only the low half of an offset, which is all of it in an argument or a variable.
  if (!address || !load.isSimple() || !all_of(objectsOf(load.getPointerOperand()), IsaPred<Argument, GlobalVariable>))
    return ~0U;
  unsigned bits = 0;
  for (const ThreadTable& table : make_second_range(address->terms))
    for (unsigned bit = ir::simdWidth; bit < table.size(); bit *= 2)
      if (any_of(seq<unsigned>(table.size()), [&](unsigned thread) { return table[thread] != table[thread ^ bit]; }))
        bits |= bit / ir::simdWidth;
  return bits;
}

// The bits of the index in which the SIMD-groups of one warp are to differ.
unsigned chooseBits(const Dependences& loads, unsigned simdgroups, unsigned mostCopies) {
  const auto costOf = [&](unsigned bits) {
    double words = 0;
    for (auto [load, moving] : loads) words += double(wordsOf(*load)) / (1U << popcount(bits & ~moving));
    return words;
  };
  unsigned chosen = 0;
  for (unsigned copies = 2; copies <= mostCopies; copies *= 2) {
    unsigned best = chosen;
    for (unsigned bit = 1; bit < simdgroups; bit *= 2)
      if (costOf(chosen | bit) < costOf(best)) best = chosen | bit;
    if (costOf(best) > worthwhileShare * costOf(chosen)) break;
    chosen = best;
  }
  return chosen;
}

// Runs the copies of an instruction one after another, and likewise those of a region.
class Interleaver {
public:
  Interleaver(unsigned bits, const Dependences& loads) : bits_(bits), loads_(loads) {
    for (const unsigned index : seq(1U, bits + 1))
      if ((index & ~bits) == 0) copies_[index];
  }

  void run(const Structure& structure, const Uniformity& uniformity, ArrayRef<Region> regions) {
    const auto indices = callsOf(structure.function(), Op::Simdgroup);
    for (CallInst* index : indices) index->moveBefore(structure.function().getEntryBlock().begin());
    SmallPtrSet<const Value*, 32> elsewhere(from_range, indices);
    SmallVector<SmallVector<BasicBlock*>> isolated;
    for (const Region region : reverse(regions))
      for (const BasicBlock* block : isolated.emplace_back(isolate(structure, region))) elsewhere.insert(block);

    SmallVector<Instruction*> repeated;
    for (Instruction& each : instructions(structure.function()))
      if (uniformity.varies(&each) && !elsewhere.contains(&each) && !elsewhere.contains(each.getParent()) &&
          !is_contained({Op::ThreadgroupBarrier, Op::SimdgroupBarrier}, opOf(&each)))
        repeated.push_back(&each);
    for (CallInst* index : indices) renumber(*index);
    for (Instruction* instruction : repeated) repeat(*instruction);
    for (const auto& blocks : isolated) repeat(blocks);
    for (Copy& copy : make_second_range(copies_))
      for (Instruction* instruction : copy.instructions)
        RemapInstruction(instruction, copy.values, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
  }

private:
  struct Copy {
    ValueToValueMapTy values;
    SmallVector<Instruction*> instructions;
  };

  // Its blocks, from one with only a branch to one with only phis.
  static SmallVector<BasicBlock*> isolate(const Structure& structure, Region region) {
    auto blocks = to_vector(structure.blocks().slice(region.start, region.end - region.start + 1));
    blocks.front() = blocks.front()->splitBasicBlock(blocks.front()->getTerminator());
    blocks.back()->splitBasicBlock(blocks.back()->getFirstNonPHIIt());
    return blocks;
  }

  // The warp's index has a gap opened at each of the bits.
  void renumber(CallInst& index) {
    IRBuilder<> builder(&index);
    Value* first = createOp(builder, Op::Simdgroup, index.getType());
    for (unsigned bit = 1; bit <= bits_; bit *= 2)
      if (bits_ & bit) first = builder.CreateAdd(first, builder.CreateAnd(first, ~(bit - 1)));
    replaceAndErase(index, first);
    builder.SetInsertPoint(cast<Instruction>(first)->getNextNode());
    for (auto& [number, copy] : copies_) copy.values[first] = builder.CreateOr(first, number);
  }

  void repeat(Instruction& original) {
    const unsigned moving = loads_.lookup_or(&original, ~0U);
    Instruction* last = &original;
    for (auto& [number, copy] : copies_) {
      if (const unsigned same = number & moving; same != number) {
        copy.values[&original] = same == 0 ? &original : static_cast<Value*>(copies_[same].values[&original]);
        continue;
      }
      Instruction* clone = copy.instructions.emplace_back(original.clone());
      clone->insertAfter(std::exchange(last, clone));
      copy.values[&original] = clone;
    }
  }

  void repeat(ArrayRef<BasicBlock*> region) {
    BasicBlock *last = region.back(), *after = last->getSingleSuccessor();
    for (Copy& copy : make_second_range(copies_)) {
      for (BasicBlock* block : region) {
        BasicBlock* clone = CloneBasicBlock(block, copy.values);
        clone->insertInto(block->getParent(), after);
        copy.values[block] = clone;
        append_range(copy.instructions, make_pointer_range(*clone));
      }
      last->getTerminator()->setSuccessor(0, cast<BasicBlock>(copy.values[region.front()]));
      last = cast<BasicBlock>(copy.values[region.back()]);
    }
    last->getTerminator()->setSuccessor(0, after);
  }

  const unsigned bits_;
  const Dependences& loads_;
  std::map<unsigned, Copy> copies_; // by their bits of the index. The original has none set
};

} // namespace

unsigned coarsenSimdgroups(Function& function, const ir::Variant& variant) {
  const unsigned simdgroups = variant.mostThreads() / ir::simdWidth;
  // A SIMD-group that waits for another would keep that one from running.
  if (simdgroups <= fewestWarps || !has_single_bit(simdgroups) || none_of(instructions(function), isProduct) ||
      any_of(instructions(function), watchesMemory) || hasLargeFrame(function, mostInStep))
    return 1;
  const Structure structure(function);
  const Uniformity uniformity(structure, Uniformity::Scope::Threadgroup);
  const auto regions = divergentRegionsOf(structure, uniformity);
  if (!regions) return 1;

  Offsets offsets(structure, uniformity, variant.mostThreads());
  Dependences loads;
  unsigned mostCopies =
      std::min({mostInStep, simdgroups / fewestWarps, mostInstructions / function.getInstructionCount()});
  for (auto [position, block] : enumerate(structure.blocks())) {
    const auto isAround = [&](Region region) { return region.start < position && position < region.end; };
    const Loop* loop = structure.loopOf(block);
    if (!loop || none_of(*block, isProduct) || any_of(*regions, isAround)) continue;
    for (; loop; loop = loop->getParentLoop())
      mostCopies = std::min(mostCopies, mostCarriedWords / std::max(1U, wordsCarriedBy(*loop)));
    for (Instruction& instruction : *block)
      if (auto* load = dyn_cast<LoadInst>(&instruction); load && uniformity.varies(load))
        loads[load] = bitsThatMove(*load, offsets);
  }
  const unsigned bits = loads.empty() ? 0 : chooseBits(loads, simdgroups, mostCopies);
  if (bits != 0) Interleaver(bits, loads).run(structure, uniformity, *regions);
  return 1U << popcount(bits);
}

} // namespace metalloid::cuda
