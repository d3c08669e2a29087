#include "cuda/codegen/loads/join.hpp"

#include "cuda/codegen/loads/cover.hpp"
#include "passes/analysis/evolution.hpp"
#include "passes/analysis/lane_pattern.hpp"
#include "passes/primitives.hpp"

#include <map>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

constexpr unsigned widestLoad = 16, fewestJoined = 4;
// A load is compared with only so many earlier families, which keeps the pass linear.
constexpr unsigned maxOpenFamilies = 16;

// Loads of one type in one block, by their constant distance from the first.
struct Family {
  LoadInst* first;
  std::map<int64_t, LoadInst*> loads;
};

SmallVector<Family> findFamilies(BasicBlock& block, const Uniformity& uniformity, ScalarEvolution& evolution) {
  SmallVector<Family> families;
  for (Instruction& instruction : block) {
    auto* load = dyn_cast<LoadInst>(&instruction);
    if (!load || !load->hasMetadata(LLVMContext::MD_invariant_load) || !uniformity.varies(load) ||
        load->getPointerAddressSpace() != ir::DeviceSpace || !VectorType::isValidElementType(load->getType()))
      continue;
    const auto adopts = [&](Family& family) {
      if (family.first->getType() != load->getType()) return false;
      const auto distance = evolution.computeConstantDifference(evolution.getSCEV(load->getPointerOperand()),
                                                                evolution.getSCEV(family.first->getPointerOperand()));
      if (distance) family.loads.try_emplace(distance->getSExtValue(), load);
      return distance.has_value();
    };
    if (none_of(MutableArrayRef(families).take_back(maxOpenFamilies), adopts)) families.push_back({load, {{0, load}}});
  }
  return families;
}

// Otherwise some lanes are sure to be misaligned, and the warp would take both ways.
bool mayAllBeAligned(const LanePattern& pattern, unsigned size) {
  return all_of(seq(ir::simdWidth), [&](unsigned lane) {
    return (pattern.offsets[lane] - pattern.offsets[lane / pattern.runLength * pattern.runLength]) % size == 0;
  });
}

// `loads` are in the order of their addresses.
void join(ArrayRef<LoadInst*> loads) {
  const auto* earliest = min_element(loads, [](LoadInst* a, LoadInst* b) { return a->comesBefore(b); });
  IRBuilder<> builder(*earliest);
  Type* element = loads[0]->getType();
  Value* start =
      builder.CreateGEP(element, (*earliest)->getPointerOperand(), builder.getInt64(loads.begin() - earliest));
  LoadInst* all = builder.CreateAlignedLoad(FixedVectorType::get(element, loads.size()), start, loads[0]->getAlign());
  all->copyMetadata(*loads[0], LLVMContext::MD_invariant_load);
  // The optimiser would split a load that is only taken apart.
  Value* whole = builder.CreateFreeze(all);
  for (auto [index, load] : enumerate(loads)) load->replaceAllUsesWith(builder.CreateExtractElement(whole, index));
}

void findRuns(const Family& family, LanePatterns& patterns, SmallVectorImpl<SmallVector<LoadInst*>>& runs) {
  const unsigned size = family.first->getDataLayout().getTypeStoreSize(family.first->getType());
  for (auto next = family.loads.begin(); next != family.loads.end();) {
    SmallVector<LoadInst*> run;
    for (const int64_t start = next->first; next != family.loads.end() && run.size() * size < widestLoad &&
                                            next->first == start + int64_t(run.size() * size);
         ++next)
      run.push_back(next->second);
    run.truncate(bit_floor(run.size()));
    // Where the alignment is known, the code generator joins them itself.
    if (run.size() >= fewestJoined && run.size() * size >= fewestJoined * run[0]->getAlign().value() &&
        (isWorthCovering(*run[0], run.size() * size) ||
         mayAllBeAligned(patterns.of(run[0]->getPointerOperand()), run.size() * size)))
      runs.push_back(run);
  }
}

} // namespace

void joinNeighbouringLoads(Function& function) {
  SmallVector<SmallVector<LoadInst*>> runs;
  {
    Structure structure(function);
    const Uniformity uniformity(structure);
    LanePatterns patterns(uniformity, function.getDataLayout());
    Evolution evolution(function, structure.dominators(), structure.loops());
    for (BasicBlock& block : function)
      for (const Family& family : findFamilies(block, uniformity, evolution.scalars)) findRuns(family, patterns, runs);
  }
  for (const auto& run : runs) {
    join(run);
    for (LoadInst* load : run) load->eraseFromParent();
  }
}

} // namespace metalloid::cuda
