#include "cpu/codegen/matrix/products.hpp"

#include "cpu/codegen/addresses.hpp"
#include "cpu/codegen/matrix/accumulators.hpp"
#include "cpu/codegen/matrix/routine.hpp"
#include "cpu/codegen/matrix/row_copies.hpp"
#include "cpu/codegen/widen.hpp"
#include "passes/pipeline.hpp"
#include "passes/primitives.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

// Moves between tiles and the lanes. Inactive lanes take part, since a tile may hold their values for later.
class Tiles {
public:
  explicit Tiles(Function& function) : module_(*function.getParent()) {
    IRBuilder<> builder(&function.getEntryBlock().front());
    Value* lane = createOp(builder, Op::Lane, builder.getInt32Ty());
    Value* index = builder.getInt32(0);
    for (unsigned bit = 1; bit < ir::simdWidth; bit *= 2)
      index = builder.CreateAdd(
          index, builder.CreateSelect(builder.CreateIsNotNull(builder.CreateAnd(lane, bit)),
                                      builder.getInt32(ir::matrixRow(bit) * tileSide + ir::matrixColumn(bit)),
                                      builder.getInt32(0)));
    ownElements_ = builder.CreateZExt(index, builder.getInt64Ty());
    pair_ = FixedVectorType::get(builder.getFloatTy(), 2);
  }

  Value* add() const { return addToFrame(module_, tileSide * tileSide * sizeof(float), "tile"); }

  Value* read(IRBuilder<>& builder, Value* tile) const {
    return unmasked(builder.CreateLoad(pair_, placeIn(builder, tile)));
  }

  void write(IRBuilder<>& builder, Value* tile, const Matrix& matrix) const {
    Value* first = builder.CreateInsertElement(pair_, matrix.first, uint64_t(0));
    unmasked(builder.CreateStore(builder.CreateInsertElement(first, matrix.second, 1), placeIn(builder, tile)));
  }

private:
  Value* placeIn(IRBuilder<>& builder, Value* tile) const {
    return builder.CreateGEP(builder.getFloatTy(), tile, ownElements_);
  }

  static Value* unmasked(Instruction* access) {
    access->setMetadata(unmaskedTag, MDNode::get(access->getContext(), {}));
    return access;
  }

  Module& module_;
  Value* ownElements_;
  Type* pair_;
};

// Keeps the factors that a block last used in tiles, since its products share them.
class Shelf {
public:
  explicit Shelf(const Tiles& tiles) : tiles_(tiles) {}

  Value* place(IRBuilder<>& builder, const Matrix& factor) {
    if (std::exchange(block_, builder.GetInsertBlock()) != builder.GetInsertBlock())
      for (Place& place : places_) place.factor = {};
    auto* found = find_if(places_, [&](const Place& place) { return place.factor == factor; });
    if (found == places_.end()) {
      if (places_.empty() || (places_.front().factor.first && places_.size() < capacity))
        places_.insert(places_.begin(), {tiles_.add(), {}});
      found = places_.begin();
      found->factor = factor;
      tiles_.write(builder, found->tile, factor);
    }
    std::rotate(found, found + 1, places_.end());
    return places_.back().tile;
  }

private:
  struct Place {
    Value* tile;
    Matrix factor;
  };
  static constexpr unsigned capacity = 16;

  const Tiles& tiles_;
  const BasicBlock* block_ = nullptr;
  SmallVector<Place> places_; // the most recently used last
};

// The scalariser packs a matrix for its store where the elements are defined, which may be in a loop.
void packAtStores(Function& function) {
  using namespace PatternMatch;
  SmallVector<WeakTrackingVH> old;
  for (Instruction& store : instructions(function)) {
    Value *first = nullptr, *second = nullptr;
    if (!match(&store, m_Store(m_InsertElt(m_InsertElt(m_Poison(), m_Value(first), m_Zero()), m_Value(second), m_One()),
                               m_Value())))
      continue;
    IRBuilder<> builder(&store);
    Value* half = builder.CreateInsertElement(old.emplace_back(store.getOperand(0))->getType(), first, uint64_t(0));
    store.setOperand(0, builder.CreateInsertElement(half, second, 1));
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(old);
}

bool isNeededBy(CallInst& product, const Instruction& place) {
  const auto isDue = [&](const User* user) {
    const auto* instruction = cast<Instruction>(user);
    return instruction->getParent() == place.getParent() && !isa<PHINode>(user) && !place.comesBefore(instruction);
  };
  return any_of(product.users(), [&](const User* user) {
    return isa<ExtractElementInst>(user) ? any_of(user->users(), isDue) : isDue(user);
  });
}

// Moves products down to a later one with the same left factor. Returns, for each that has joined, the one before it.
DenseMap<CallInst*, CallInst*> gather(ArrayRef<CallInst*> products, unsigned most) {
  DenseMap<CallInst*, CallInst*> partners;
  DenseMap<Matrix, SmallVector<CallInst*, 4>> waiting;
  for (CallInst* product : products) {
    auto& group = waiting[operandOf(*product, ir::LeftFactor)];
    const auto mustStay = [&](CallInst* earlier) {
      return earlier->getParent() != product->getParent() || isNeededBy(*earlier, *product);
    };
    if (group.size() == most || any_of(group, mustStay)) group.clear();
    for (CallInst* earlier : group) {
      earlier->moveBefore(product->getIterator());
      for (User* user : earlier->users())
        if (auto* element = dyn_cast<ExtractElementInst>(user)) element->moveAfter(product);
    }
    if (!group.empty()) partners[product] = group.back();
    group.push_back(product);
  }
  return partners;
}

class Multiplier {
public:
  Multiplier(Function& function, const Target& target)
      : target_(target), partners_(gather(callsOf(function, Op::MatrixMultiply), mostProductsAtOnce(target))),
        products_(callsOf(function, Op::MatrixMultiply)), accumulators_(products_), tiles_(function),
        builder_(function.getContext()) {}

  void run() {
    for (auto [sum, leader] : accumulators_.sums()) {
      if (!tileOfLeader_.contains(leader)) tileOfLeader_[leader] = tiles_.add();
      dropSourcesInPlace(*sum);
    }
    for (auto [sum, leader] : accumulators_.sums()) readWhereUsed(*sum);
    for (auto [sum, leader] : accumulators_.sums())
      if (auto* phi = dyn_cast<PHINode>(sum)) fillBefore(*phi);
    multiply();
    for (CallInst* product : products_) replaceAndErase(*product, PoisonValue::get(product->getType()));
  }

private:
  Value* tileOf(Instruction* sum) const { return tileOfLeader_.at(accumulators_.sums().lookup(sum)); }

  // The operands that hold each matrix that the sum may start from.
  SmallVector<std::pair<Use*, Use*>, 2> sourcesOf(Instruction& sum) const {
    PHINode* second = accumulators_.secondPhiOf(&sum);
    if (!second) return {{&sum.getOperandUse(ir::Addend), &sum.getOperandUse(ir::Addend + 1)}};
    SmallVector<std::pair<Use*, Use*>, 2> sources;
    for (Use& use : sum.operands())
      sources.emplace_back(&use, &second->getOperandUse(second->getBasicBlockIndex(placeOf(use)->getParent())));
    return sources;
  }

  void dropSourcesInPlace(Instruction& sum) {
    for (auto [first, second] : sourcesOf(sum))
      if (accumulators_.isInTileOf({*first, *second}, &sum))
        for (Use* use : {first, second}) use->set(PoisonValue::get(builder_.getFloatTy()));
  }

  void readWhereUsed(Instruction& sum) {
    const auto uses = accumulators_.usesOf(&sum);
    MapVector<BasicBlock*, Instruction*> firstPlaces;
    for (auto [use, element] : uses) {
      Instruction* place = placeOf(*use);
      if (Instruction*& first = firstPlaces[place->getParent()]; !first || place->comesBefore(first)) first = place;
    }
    DenseMap<BasicBlock*, std::array<Value*, 3>> values;
    for (auto [block, place] : firstPlaces) {
      builder_.SetInsertPoint(place);
      Value* both = tiles_.read(builder_, tileOf(&sum));
      values[block] = {builder_.CreateExtractElement(both, uint64_t(0)), builder_.CreateExtractElement(both, 1), both};
    }
    for (auto [use, element] : uses) use->set(values[placeOf(*use)->getParent()][element.value_or(2)]);
  }

  void fill(Instruction& sum, const Matrix& source) {
    if (!isa<UndefValue>(source.first) || !isa<UndefValue>(source.second)) tiles_.write(builder_, tileOf(&sum), source);
  }

  void fillBefore(PHINode& phi) {
    for (auto [first, second] : sourcesOf(phi)) {
      builder_.SetInsertPoint(placeOf(*first));
      fill(phi, {*first, *second});
    }
  }

  void multiply() {
    Shelf shelf(tiles_);
    const auto build = [&](ArrayRef<CallInst*> together) {
      builder_.SetInsertPoint(together.back());
      Value* left = shelf.place(builder_, operandOf(*together.front(), ir::LeftFactor));
      SmallVector<Value*, 2> rights, sums;
      for (CallInst* product : together) {
        rights.push_back(shelf.place(builder_, operandOf(*product, ir::RightFactor)));
        fill(*product, operandOf(*product, ir::Addend));
        sums.push_back(tileOf(product));
      }
      createTileProducts(builder_, target_, left, rights, sums);
    };
    for (ArrayRef<CallInst*> rest = products_; !rest.empty();) {
      SmallPtrSet<Value*, 4> tiles{tileOf(rest[0])};
      size_t count = 1;
      while (count < rest.size() && partners_.lookup(rest[count]) == rest[count - 1] &&
             tiles.insert(tileOf(rest[count])).second)
        ++count;
      build(rest.take_front(count));
      rest = rest.drop_front(count);
    }
  }

  const Target& target_;
  DenseMap<CallInst*, CallInst*> partners_;
  SmallVector<CallInst*> products_;
  Accumulators accumulators_;
  Tiles tiles_;
  DenseMap<Instruction*, Value*> tileOfLeader_;
  IRBuilder<> builder_;
};

} // namespace

void multiplyInTiles(Function& function, const Target& target) {
  if (callsOf(function, Op::MatrixMultiply).empty()) return;
  packAtStores(function);
  Multiplier(function, target).run();
  copyMatricesByRows(function);
  runLlvmPasses(function, "adce");
}

} // namespace metalloid::cpu
