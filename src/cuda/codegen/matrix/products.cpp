// One instruction does up to four 8x8 products: two steps along the inner dimension, for two matrices of sums.
#include "cuda/codegen/matrix/products.hpp"

#include "cuda/codegen/matrix/fragments.hpp"
#include "passes/pipeline.hpp"
#include "passes/primitives.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

using enum ir::MatrixOperand;

// The first with tensor cores that we use, which take only halves, one step at a time; and the first with all.
constexpr unsigned turing = 75, ampere = 80;

Factor operandOf(const CallInst* product, ir::MatrixOperand first) {
  return {{Element::behind(product->getArgOperand(first)), Element::behind(product->getArgOperand(first + 1))}};
}

// One or two products, of which the second adds to the first.
struct Steps {
  SmallVector<CallInst*, 2> products;
  std::array<Type*, 2> types; // of the factors

  SmallVector<Factor, 2> factors(ir::MatrixOperand which) const {
    return map_to_vector<2>(products, [&](CallInst* product) { return operandOf(product, which); });
  }
};

bool isOnlyAddedTo(const CallInst& product, const CallInst& next) {
  const auto goesOnlyThere = [&](const User* user) { return user->hasOneUse() && user->user_back() == &next; };
  const Factor addend = operandOf(&next, Addend);
  return addend.elements[0].holder == &product && addend.elements[1].holder == &product &&
         addend.elements[0].index == 0 && addend.elements[1].index == 1 && all_of(product.users(), goesOnlyThere);
}

SmallVector<Steps> findSteps(BasicBlock& block, unsigned architecture) {
  SmallVector<Steps> all;
  DenseMap<const Value*, size_t> single;
  for (Instruction& instruction : block) {
    if (opOf(&instruction) != Op::MatrixMultiply) continue;
    auto* product = cast<CallInst>(&instruction);
    const auto declared = ir::MatrixInput(constantOperand(*product, FactorType));
    const std::array types{operandOf(product, LeftFactor).narrowestType(declared),
                           operandOf(product, RightFactor).narrowestType(declared)};
    if (architecture < ampere && !all_of(types, [](Type* type) { return type->isHalfTy(); })) continue;
    const auto earlier = single.find(operandOf(product, Addend).elements[0].holder);
    if (architecture >= ampere && earlier != single.end() && all[earlier->second].types == types &&
        isOnlyAddedTo(*all[earlier->second].products[0], *product)) {
      all[earlier->second].products.push_back(product);
    } else {
      single[product] = all.size();
      all.push_back({{product}, types});
    }
  }
  return all;
}

// Moves what is computed from `value` to after `place`, unless that is more than arithmetic or `place` needs it.
bool postponeUsers(Instruction& value, Instruction& place) {
  SmallSetVector<Instruction*, 8> users;
  users.insert(&value);
  for (size_t index = 0; index < users.size(); ++index)
    for (User* user : users[index]->users()) {
      auto* instruction = cast<Instruction>(user);
      if (isa<PHINode>(user) || instruction->getParent() != place.getParent() || place.comesBefore(instruction))
        continue;
      if (instruction == &place || (instruction->mayReadOrWriteMemory() && opOf(user) != Op::MatrixMultiply))
        return false;
      users.insert(instruction);
    }
  auto moved = to_vector(drop_begin(users));
  sort(moved, [](Instruction* a, Instruction* b) { return b->comesBefore(a); });
  for (Instruction* instruction : moved) instruction->moveAfter(&place);
  return true;
}

class Lowering {
public:
  explicit Lowering(Reloader& reloader) : reloader_(reloader) {}

  // `lower` has the same right factors, and ends later. It may be null.
  void lower(const Steps& upper, const Steps* lower) {
    IRBuilder<> builder((lower ? *lower : upper).products.back());
    TensorProduct product{leftOf(builder, upper, lower), transposedRightOf(upper)};
    if (product.right.empty()) {
      product.right = pairsOf(builder, upper.factors(RightFactor), upper.types[1]);
      product.isRightTransposed = false;
    }
    const auto addend = [&](const Steps* steps, unsigned which) -> Value* {
      return steps ? steps->products[0]->getArgOperand(Addend + which) : ConstantFP::getZero(builder.getFloatTy());
    };
    const Sums sums = multiplyOnTensorCores(builder, product,
                                            {addend(&upper, 0), addend(&upper, 1), addend(lower, 0), addend(lower, 1)});
    Value *upperSums = createPair(builder, sums[0], sums[1]), *lowerSums = createPair(builder, sums[2], sums[3]);
    replace(upper, upperSums);
    if (lower) replace(*lower, lowerSums);
  }

  ~Lowering() {
    for (CallInst* product : replaced_) product->eraseFromParent();
  }

private:
  struct Loaded {
    SmallVector<Factor, 4> matrices;
    bool isTransposed;
    Pairs pairs;
  };

  void replace(const Steps& steps, Value* sums) {
    steps.products.back()->replaceAllUsesWith(sums);
    if (steps.products.size() > 1) steps.products[0]->replaceAllUsesWith(PoisonValue::get(sums->getType()));
    replaced_.append(steps.products);
  }

  static Pairs pairsOf(IRBuilderBase& builder, ArrayRef<Factor> matrices, Type* type) {
    return map_to_vector<4>(matrices, [&](const Factor& matrix) {
      return createPair(builder, matrix.elements[0].build(builder, type), matrix.elements[1].build(builder, type));
    });
  }

  // Each pair is null if its matrix cannot be loaded so.
  Pairs load(ArrayRef<Factor> matrices, Type* type, bool transposed) {
    for (const Loaded& loaded : loaded_)
      if (ArrayRef(loaded.matrices) == matrices && loaded.isTransposed == transposed) return loaded.pairs;
    Factor all;
    for (const Factor& matrix : matrices) all.elements.append(matrix.elements);
    Pairs pairs = reloader_.loadMatrices(all, type, [&](unsigned which, Cell cell) {
      const auto [lane, element] = matrices[which].placeOf(transposed ? Cell{cell.column, cell.row} : cell);
      return Factor::Place{lane, 2 * which + element};
    });
    if (pairs.empty() && matrices.size() == 1) pairs = {transposed ? loadColumns(matrices[0], type) : nullptr};
    if (pairs.empty())
      for (const ArrayRef<Factor> half :
           {matrices.take_front(matrices.size() / 2), matrices.drop_front(matrices.size() / 2)})
        pairs.append(load(half, type, transposed));
    return loaded_.emplace_back(Loaded{to_vector<4>(matrices), transposed, pairs}).pairs;
  }

  Value* loadColumns(const Factor& matrix, Type* type) {
    const auto cellOf = [](unsigned lane, unsigned value) {
      return Cell{ir::matrixColumn(lane) + value, ir::matrixRow(lane)};
    };
    const auto values = reloader_.reload(matrix, type, {2, cellOf});
    if (values.empty()) return nullptr;
    IRBuilder<> builder(cast<Instruction>(values[1])->getNextNode());
    return createPair(builder, values[0], values[1]);
  }

  Pairs leftOf(IRBuilderBase& builder, const Steps& upper, const Steps* lower) {
    SmallVector<Factor, 4> matrices;
    for (const size_t step : seq(upper.products.size()))
      for (const Steps* steps : {&upper, lower})
        if (steps) matrices.push_back(operandOf(steps->products[step], LeftFactor));
    const Pairs loaded = load(matrices, upper.types[0], false);
    Pairs pairs;
    for (auto [matrix, pair] : zip_equal(matrices, loaded)) {
      pairs.push_back(pair ? pair : pairsOf(builder, matrix, upper.types[0])[0]);
      if (!lower) pairs.push_back(Constant::getNullValue(pairs.back()->getType()));
    }
    return pairs;
  }

  Pairs transposedRightOf(const Steps& steps) {
    const Pairs pairs = load(steps.factors(RightFactor), steps.types[1], true);
    return is_contained(pairs, nullptr) ? Pairs() : pairs;
  }

  Reloader& reloader_;
  SmallVector<Loaded, 0> loaded_;
  SmallVector<CallInst*> replaced_;
};

bool lowerMatrixProducts(BasicBlock& block, Reloader& reloader, unsigned architecture) {
  SmallVector<Steps> all = findSteps(block, architecture);
  Lowering lowering(reloader);
  for (auto [index, steps] : enumerate(all)) {
    if (steps.products.empty()) continue;
    const auto right = steps.factors(RightFactor);
    auto* partner = find_if(drop_begin(all, index + 1), [&](const Steps& other) {
      return other.types == steps.types && other.products.size() == steps.products.size() &&
             other.factors(RightFactor) == right;
    });
    if (partner != all.end() && partner->products.back()->comesBefore(steps.products.back()))
      std::swap(steps, *partner);
    const bool joins = partner != all.end() && postponeUsers(*steps.products.back(), *partner->products.back());
    lowering.lower(steps, joins ? partner : nullptr);
    if (joins) partner->products.clear();
  }
  return !all.empty();
}

} // namespace

LaneOrder useTensorCores(Function& function, const ir::Variant& variant, unsigned architecture, bool expectsStaging) {
  if (architecture < ampere) expandFragmentProducts(function);
  bool usesThem = !callsOf(function, Op::FragmentMultiply).empty();
  if (architecture < turing || (!usesThem && callsOf(function, Op::MatrixMultiply).empty())) return LaneOrder::Plain;
  {
    Reloader reloader(function, variant, expectsStaging);
    for (BasicBlock& block : function) {
      lowerFragmentProducts(block, reloader);
      usesThem |= lowerMatrixProducts(block, reloader, architecture);
    }
  }
  runLlvmPasses(function, "adce");
  return usesThem ? LaneOrder::TensorCore : LaneOrder::Plain;
}

} // namespace metalloid::cuda
