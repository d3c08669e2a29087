#include "cpu/codegen/matrix/accumulators.hpp"

#include "passes/analysis/uniformity.hpp"
#include "passes/primitives.hpp"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace metalloid::passes;

namespace metalloid::cpu {

Matrix operandOf(const CallInst& product, unsigned first) {
  return {product.getArgOperand(first), product.getArgOperand(first + 1)};
}

Instruction* placeOf(const Use& use) {
  auto* phi = dyn_cast<PHINode>(use.getUser());
  return phi ? phi->getIncomingBlock(use)->getTerminator() : cast<Instruction>(use.getUser());
}

Accumulators::Accumulators(ArrayRef<CallInst*> products) {
  SmallVector<Instruction*> sums(products.begin(), products.end());
  if (sums.empty()) return;
  // What is read from a tile varies, and a uniform value may steer a branch.
  const Uniformity uniformity(*sums.front()->getFunction());
  SmallPtrSet<const Value*, 16> paired;
  EquivalenceClasses<Instruction*> webs;
  for (size_t index = 0; index < sums.size(); ++index) {
    webs.insert(sums[index]);
    for (const Matrix& source : sourcesOf(sums[index])) {
      auto *first = dyn_cast<PHINode>(source.first), *second = dyn_cast<PHINode>(source.second);
      if (first && second && first != second && first->getParent() == second->getParent() && !paired.contains(first) &&
          !paired.contains(second) && uniformity.varies(first) && uniformity.varies(second)) {
        paired.insert_range(std::array{first, second});
        secondPhis_[sums.emplace_back(first)] = second;
      }
      if (Instruction* earlier = sumOf(source)) webs.unionSets(sums[index], earlier);
    }
  }

  MapVector<Instruction*, SmallVector<Instruction*>> members;
  for (Instruction* sum : sums) members[leaders_[sum] = webs.getLeaderValue(sum)].push_back(sum);
  for (const auto& [leader, web] : members) {
    if (canShareTile(web)) continue;
    for (Instruction* sum : web) {
      leaders_[sum] = sum;
      if (secondPhis_.erase(sum)) leaders_.erase(sum);
    }
  }
}

Instruction* Accumulators::sumOf(const Matrix& matrix) const {
  Instruction* product = nullptr;
  if (match(matrix.first, m_ExtractElt(m_Instruction(product), m_Zero())) && opOf(product) == Op::MatrixMultiply &&
      match(matrix.second, m_ExtractElt(m_Specific(product), m_One())))
    return product;
  auto* phi = dyn_cast<PHINode>(matrix.first);
  return phi && secondPhiOf(phi) == matrix.second ? phi : nullptr;
}

SmallVector<Matrix, 2> Accumulators::sourcesOf(Instruction* sum) const {
  if (auto* product = dyn_cast<CallInst>(sum)) return {operandOf(*product, ir::Addend)};
  SmallVector<Matrix, 2> sources;
  for (auto [value, block] : zip_equal(sum->operand_values(), cast<PHINode>(sum)->blocks()))
    sources.emplace_back(value, secondPhiOf(sum)->getIncomingValueForBlock(block));
  return sources;
}

bool Accumulators::isInTileOf(const Matrix& matrix, Instruction* sum) const {
  if (isa<UndefValue>(matrix.first) && isa<UndefValue>(matrix.second)) return true;
  return leaders_.lookup(sumOf(matrix)) == leaders_.lookup(sum);
}

SmallVector<std::pair<Use*, std::optional<unsigned>>> Accumulators::usesOf(Instruction* sum) const {
  SmallVector<std::pair<Use*, std::optional<unsigned>>> uses;
  const auto addUses = [&](Value* element, unsigned index) {
    for (Use& use : element->uses()) uses.emplace_back(&use, index);
  };
  if (PHINode* second = secondPhiOf(sum)) {
    addUses(sum, 0);
    addUses(second, 1);
    return uses;
  }
  for (Use& use : sum->uses())
    if (uint64_t index = 0; match(use.getUser(), m_ExtractElt(m_Value(), m_ConstantInt(index))))
      addUses(use.getUser(), index);
    else
      uses.emplace_back(&use, std::nullopt);
  return uses;
}

// Follows which sum the tile would hold at each place.
bool Accumulators::canShareTile(ArrayRef<Instruction*> sums) const {
  DenseMap<const BasicBlock*, SmallVector<Instruction*, 2>> written;
  DenseMap<const BasicBlock*, unsigned> refills; // of the tile, at a block's end, for a phi that follows
  for (Instruction* sum : sums) {
    auto& inBlock = written[sum->getParent()];
    auto* phi = dyn_cast<PHINode>(sum);
    if (phi && any_of(inBlock, IsaPred<PHINode>)) return false;
    inBlock.insert(upper_bound(inBlock, sum, [](Instruction* a, Instruction* b) { return a->comesBefore(b); }), sum);
    if (!phi) continue;
    for (auto [source, block] : zip_equal(sourcesOf(sum), phi->blocks()))
      if (!isInTileOf(source, sum) && ++refills[block] > 1) return false;
  }

  DenseMap<const BasicBlock*, Instruction*> atStart; // null where it could be any
  const auto heldBefore = [&](const Instruction* place) {
    Instruction* held = atStart.lookup(place->getParent());
    for (Instruction* sum : written.lookup(place->getParent()))
      if (sum->comesBefore(place)) held = sum;
    return held;
  };
  const ReversePostOrderTraversal<Function*> order(sums.front()->getFunction());
  atStart[*order.begin()] = nullptr;
  for (bool changed = true; changed;) {
    changed = false;
    for (BasicBlock* block : order) {
      Instruction* held = refills.contains(block) ? nullptr : heldBefore(block->getTerminator());
      for (const BasicBlock* next : successors(block))
        if (Instruction*& known = atStart.try_emplace(next, held).first->second; known && known != held) {
          known = nullptr;
          changed = true;
        }
    }
  }

  return all_of(sums, [&](Instruction* sum) {
    const auto* phi = dyn_cast<PHINode>(sum);
    if (phi)
      for (auto [source, block] : zip_equal(sourcesOf(sum), phi->blocks()))
        if (sumOf(source) && refills.contains(block)) return false;
    return all_of(usesOf(sum), [&](const auto& use) { return heldBefore(placeOf(*use.first)) == sum; });
  });
}

} // namespace metalloid::cpu
