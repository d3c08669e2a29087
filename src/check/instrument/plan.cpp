#include "check/instrument/plan.hpp"

#include "check/instrument/classify.hpp"
#include "check/instrument/taint.hpp"
#include "engine/kernel.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Support/KnownBits.h>

#include <map>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::check {
namespace {

bool isSynchronization(const Instruction* instruction) {
  return isa<FenceInst>(instruction) ||
         is_contained({Op::ThreadgroupBarrier, Op::SimdgroupBarrier, Op::Fence}, opOf(instruction));
}

class Planner {
public:
  Planner(const DominatorTree& tree, const PreparedKernel& kernel, const SiteBuilder& sites,
          ProvenanceFinder& provenance, bool synchronizes)
      : tree_(tree), kernel_(kernel), sites_(sites), provenance_(provenance), synchronizes_(synchronizes) {}

  void passSynchronization() { ++synchronizations_; }

  void complete(Plan& plan, Instruction& access) {
    Value* pointer = *addressUse(access);
    if (kernel_.logs && any_of(objectsOf(pointer), [](const Value* object) { return opOf(object) == Op::LogBuffer; }))
      return;
    plan.provenance = provenance_.of(pointer);
    plan.level = CheckLevel::Full;
    Site& site = plan.site;
    const auto* object = dyn_cast<ConstantInt>(plan.provenance.object);
    site.object = object ? object->getZExtValue() : varyingObject;
    if (object && site.object != unknownObject) site.space = sites_.sites().objects[site.object].space;
    const auto isWithin = [&](uint64_t size) {
      return size >= site.size &&
             computeKnownBits(plan.provenance.offset, access.getDataLayout()).getMaxValue().ule(size - site.size);
    };

    if (object && site.object >= firstArgumentObject + kernel_.arguments.size()) {
      plan.objectSize = sites_.sites().objects[site.object].size;
      plan.surelyFits = isWithin(*plan.objectSize);
    } else if (object && site.object >= firstArgumentObject) {
      const ir::Argument& argument = kernel_.arguments[site.object - firstArgumentObject];
      if (engine::isConstantReference(argument) && site.action == Action::Read &&
          isa<ConstantInt>(plan.provenance.offset) && isWithin(argument.dataSize))
        plan.level = repeatsParameterRead(plan, access) ? CheckLevel::None : CheckLevel::Parameter;
    }
    if (site.space == Space::Thread && (plan.surelyFits || site.object == unknownObject)) plan.level = CheckLevel::None;
    if (plan.level == CheckLevel::Full && site.action == Action::Read) site.parts = partsOf(access.getType());
    if (plan.level == CheckLevel::Full && site.space != Space::Thread) plan.alignment = alignmentToTest(plan, access);
  }

private:
  // The encoder holds a buffer to its argument's alignment, up to that of malloc, so only a cast can lose it.
  uint32_t alignmentToTest(const Plan& plan, const Instruction& access) const {
    if (!isa<LoadInst, StoreInst>(access)) return 1;
    const uint64_t needed = std::min<uint64_t>(
        {getLoadStoreAlignment(&access).value(), bit_ceil(plan.site.size), alignof(std::max_align_t)});
    const uint32_t argument = plan.site.object - firstArgumentObject;
    const bool startsAligned = plan.site.space == Space::Threadgroup ||
                               (argument < kernel_.arguments.size() && kernel_.arguments[argument].alignment >= needed);
    const unsigned zeros = computeKnownBits(plan.provenance.offset, access.getDataLayout()).countMinTrailingZeros();
    return startsAligned && zeros >= Log2_64(needed) ? 1 : needed;
  }

  // The buffer may be written through another argument, so a read stands for a later one only if no barrier or fence
  // can come between them.
  bool repeatsParameterRead(const Plan& plan, Instruction& access) {
    auto& [block, synchronizations] =
        parameterReads_[{plan.site.object, cast<ConstantInt>(plan.provenance.offset)->getZExtValue(), plan.site.size}];
    if (synchronizes_ ? block == access.getParent() && synchronizations == synchronizations_
                      : block && tree_.dominates(block, access.getParent()))
      return true;
    block = access.getParent();
    synchronizations = synchronizations_;
    return false;
  }

  const DominatorTree& tree_;
  const PreparedKernel& kernel_;
  const SiteBuilder& sites_;
  ProvenanceFinder& provenance_;
  std::map<std::array<uint64_t, 3>, std::pair<BasicBlock*, unsigned>> parameterReads_; // the last of each
  const bool synchronizes_;
  unsigned synchronizations_ = 0; // so far
};

} // namespace

Plans planAccesses(ArrayRef<Instruction*> instructions, const PreparedKernel& kernel, const SiteBuilder& sites,
                   ProvenanceFinder& provenance) {
  Function& function = *instructions.front()->getFunction();
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  Plans plans;
  // Finding a provenance adds uses, which would change what the accesses seem to be for.
  Classifier classifier(function, loops);
  for (Instruction* each : instructions)
    if (addressUse(*each)) plans[each].site = classifier.classify(*each);
  Planner planner(tree, kernel, sites, provenance, any_of(instructions, isSynchronization));
  for (Instruction* each : instructions)
    if (addressUse(*each))
      planner.complete(plans[each], *each);
    else if (isSynchronization(each))
      planner.passSynchronization();
  return plans;
}

} // namespace metalloid::check
