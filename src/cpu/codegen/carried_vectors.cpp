#include "cpu/codegen/carried_vectors.hpp"

#include "cpu/codegen/interleave.hpp"
#include "cpu/codegen/spans.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace metalloid::cpu {
namespace {

constexpr size_t maxPhisInARow = 8;

Parts incomingFrom(const Parts& phis, const BasicBlock* block) {
  return Parts(map_to_vector(phis, [&](Value* phi) { return cast<PHINode>(phi)->getIncomingValueForBlock(block); }));
}

} // namespace

CarriedVectors::CarriedVectors(Widener& widener) : widener_(widener) {
  for (Instruction& store : instructions(widener.function)) {
    const auto* type = isa<StoreInst>(store) ? dyn_cast<FixedVectorType>(store.getOperand(0)->getType()) : nullptr;
    if (!type || type->getNumElements() < 2 || type->getScalarSizeInBits() != 32) continue;
    const Parts components(map_to_vector(
        seq(type->getNumElements()), [&](unsigned index) { return findScalarElement(store.getOperand(0), index); }));
    SmallVector<Parts> passed;
    if (is_contained(components, nullptr) || !comesFromLoads(components, passed)) continue;
    for (const Parts& phis : passed) {
      const SmallPtrSet<Value*, 4> distinct(from_range, phis);
      if (distinct.size() != phis.size() || any_of(phis, [&](Value* phi) { return places_.contains(phi); })) continue;
      for (auto [index, phi] : enumerate(phis)) places_[phi] = {carried_.size(), index};
      carried_.push_back({phis});
    }
  }
}

// Adds the phis on the way to `passed`.
bool CarriedVectors::comesFromLoads(const Parts& components, SmallVectorImpl<Parts>& passed) const {
  using namespace PatternMatch;
  if (auto* first = dyn_cast<PHINode>(components[0])) {
    if (is_contained(passed, components)) return true;
    const auto isBesideFirst = [&](Value* value) {
      return isa<PHINode>(value) && cast<PHINode>(value)->getParent() == first->getParent() &&
             widener_.uniformity.varies(value);
    };
    if (passed.size() == maxPhisInARow || !all_of(components, isBesideFirst)) return false;
    passed.push_back(components);
    return all_of(first->blocks(),
                  [&](const BasicBlock* block) { return comesFromLoads(incomingFrom(components, block), passed); });
  }
  Value *load = nullptr, *pointer = nullptr;
  if (!match(components[0], m_ExtractElt(m_Value(load), m_Zero())) || !match(load, m_Load(m_Value(pointer))) ||
      cast<FixedVectorType>(load->getType())->getNumElements() != components.size())
    return false;
  return findSpans(widener_.patterns.of(pointer), widener_.lanes, 4, components.size()).isDense() &&
         all_of(seq(components.size()), [&](size_t index) {
           return match(components[index], m_ExtractElt(m_Specific(load), m_SpecificInt(index)));
         });
}

void CarriedVectors::define(PHINode& phi) {
  const auto found = places_.find(&phi);
  if (found == places_.end()) return;
  Carried& carried = carried_[found->second.first];
  if (!carried.interleaved)
    carried.interleaved = widener_.builder.CreatePHI(
        FixedVectorType::get(phi.getType(), carried.components.size() * widener_.lanes), phi.getNumIncomingValues());
  widener_.interleavedSources[widener_.wide(&phi)] = {carried.interleaved, found->second.second};
}

void CarriedVectors::complete() {
  for (const Carried& carried : carried_)
    for (BasicBlock* block : cast<PHINode>(carried.components[0])->blocks()) {
      widener_.builder.SetInsertPoint(block->getTerminator());
      Parts parts = incomingFrom(carried.components, block);
      for (Value*& part : parts) part = widener_.wide(part);
      carried.interleaved->addIncoming(interleave(widener_, parts), block);
    }
}

} // namespace metalloid::cpu
