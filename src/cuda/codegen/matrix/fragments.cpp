// The inner dimension may be in any order, if both factors agree. The columns are dealt to the two instructions so that
// a lane's sums are its own.
#include "cuda/codegen/matrix/fragments.hpp"

#include "passes/primitives.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

using Values = SmallVector<Value*, ir::fragmentElements>;

// How an instruction takes a factor. Values 4i to 4i + 3 of a lane are along the inner dimension, for the upper or the
// lower rows of the left factor, or for the i-th instruction.
struct Arrangement {
  bool isLeft, isTransposed;
  // Else a lane has four neighbours, as it does in a left factor that is not transposed.
  bool hasPlainOrder = false;

  bool isAsGiven() const { return isLeft && !isTransposed && !hasPlainOrder; }

  // An instruction takes every other column, or every other pair where neighbouring lanes then load neighbouring rows.
  bool dealsPairs() const { return isTransposed && !hasPlainOrder; }

  Cell cellOf(unsigned lane, unsigned value) const {
    const unsigned line = ir::matrixRow(lane), which = value / 4;
    const unsigned inner =
        hasPlainOrder ? ir::matrixColumn(lane) + value % 2 + value / 2 % 2 * 8 : 2 * ir::matrixColumn(lane) + value % 4;
    if (isLeft) return isTransposed ? Cell{inner, line + 8 * which} : Cell{line + 8 * which, inner};
    const unsigned column = dealsPairs() ? line / 2 * 4 + which * 2 + line % 2 : 2 * line + which;
    return isTransposed ? Cell{column, inner} : Cell{inner, column};
  }

  bool operator==(const Arrangement&) const = default;
};

Factor factorOf(Value* fragment) {
  return {
      map_to_vector<8>(seq(ir::fragmentElements), [&](unsigned index) { return Element::behind(fragment, index); })};
}

Values valuesOf(IRBuilderBase& builder, const Factor& factor, Type* type) {
  return map_to_vector<8>(factor.elements, [&](Element element) { return element.build(builder, type); });
}

class Lowering {
public:
  explicit Lowering(Reloader& reloader) : reloader_(reloader) {}

  void lower(CallInst& product) {
    IRBuilder<> builder(&product);
    const auto [left, right, hasPlainOrder] = factorsOf(builder, product);
    const bool dealsPairs =
        Arrangement{false, constantOperand(product, ir::TransposesRight) != 0, hasPlainOrder}.dealsPairs();
    const auto pairAt = [&](const Values& values, unsigned first) {
      return createPair(builder, values[first], values[first + 1]);
    };
    TensorProduct factors{.left = {pairAt(left, 0), pairAt(left, 4), pairAt(left, 2), pairAt(left, 6)},
                          .mayRound = inputOf(product) == ir::MatrixInput::TensorFloat};
    const Values addend = valuesOf(builder, factorOf(product.getArgOperand(ir::AddedFragment)), builder.getFloatTy());
    Value* result = PoisonValue::get(product.getType());
    for (const unsigned half : {0, 1}) {
      const unsigned first = dealsPairs ? 2 * half : half, second = first + (dealsPairs ? 1 : 2);
      factors.right = {pairAt(right, 4 * half), pairAt(right, 4 * half + 2)};
      const Sums sums = multiplyOnTensorCores(builder, factors,
                                              {addend[first], addend[second], addend[first + 4], addend[second + 4]});
      for (auto [sum, place] : zip_equal(sums, std::array{first, second, first + 4, second + 4}))
        result = builder.CreateInsertElement(result, sum, place);
    }
    replaceAndErase(product, result);
  }

private:
  enum class Means { MatrixLoad, AnyLoad, Any };

  struct Factors {
    Values left, right;
    bool hasPlainOrder;
  };

  struct Known {
    Factor factor;
    Type* type;
    Arrangement arrangement;
    Means means;
    Values values;
  };

  static ir::MatrixInput inputOf(const CallInst& product) {
    return ir::MatrixInput(constantOperand(product, ir::FragmentType));
  }

  // Matrix loads give the plain order. What is made in vain here has no use, and goes.
  Factors factorsOf(IRBuilderBase& builder, CallInst& product) {
    const auto get = [&](bool isLeft, bool hasPlainOrder, Means means) {
      const Factor factor = factorOf(product.getArgOperand(isLeft ? ir::LeftFragment : ir::RightFragment));
      const bool isTransposed = constantOperand(product, isLeft ? ir::TransposesLeft : ir::TransposesRight);
      return arranged(builder,
                      {factor, factor.narrowestType(inputOf(product)), {isLeft, isTransposed, hasPlainOrder}, means});
    };
    Values left = get(true, true, Means::MatrixLoad), right = get(false, true, Means::MatrixLoad);
    if (left.empty() && !right.empty() && inputOf(product) != ir::MatrixInput::TensorFloat)
      left = get(true, true, Means::AnyLoad);
    if (left.empty()) return {get(true, false, Means::Any), get(false, false, Means::Any), false};
    return {left, right.empty() ? get(false, true, Means::Any) : right, true};
  }

  Values arranged(IRBuilderBase& builder, Known wanted) {
    const auto& [factor, type, arrangement, means, values] = wanted;
    for (const Known& known : known_)
      if (known.factor == factor && known.type == type && known.arrangement == arrangement && known.means == means)
        return known.values;
    wanted.values = means == Means::MatrixLoad ? loadMatrices(builder, factor, type, arrangement)
                    : means == Means::AnyLoad  ? reload(factor, type, arrangement)
                                               : select(builder, factor, type, arrangement);
    return known_.emplace_back(wanted).values;
  }

  // The matrices come in the order of the instruction's registers, which then need no moves.
  Values loadMatrices(IRBuilderBase& builder, const Factor& factor, Type* type, Arrangement arrangement) {
    const auto firstValueOf = [&](unsigned which) {
      return arrangement.isLeft ? which % 2 * 4 + which / 2 * 2 : 2 * which;
    };
    const Pairs pairs = reloader_.loadMatrices(factor, type, [&](unsigned which, Cell cell) {
      return factor.placeOf(
          arrangement.cellOf(ir::matrixLane(cell.row, cell.column), firstValueOf(which) + cell.column % 2));
    });
    Values values(2 * pairs.size());
    for (auto [which, pair] : enumerate(pairs))
      for (const unsigned index : {0, 1})
        values[firstValueOf(which) + index] = builder.CreateExtractElement(pair, index);
    return values;
  }

  Values reload(const Factor& factor, Type* type, Arrangement arrangement) {
    return reloader_.reload(factor, type, {ir::fragmentElements, [&](unsigned lane, unsigned value) {
                                             return arrangement.cellOf(lane, value);
                                           }});
  }

  Values select(IRBuilderBase& builder, const Factor& factor, Type* type, Arrangement arrangement,
                bool followsPhis = true) {
    if (arrangement.isAsGiven()) return valuesOf(builder, factor, type);
    if (Values loaded = reload(factor, type, arrangement); !loaded.empty()) return loaded;
    if (BasicBlock* join = followsPhis ? joinOf(factor) : nullptr)
      return selectBefore(*join, factor, type, arrangement);
    const Values own = valuesOf(builder, factor, builder.getFloatTy());
    return map_to_vector<8>(seq(ir::fragmentElements), [&](unsigned value) {
      const auto wanted = [&](unsigned lane) { return arrangement.cellOf(lane, value); };
      return builder.CreateFPTrunc(gatherFromFragment(builder, own, wanted), type);
    });
  }

  // The block whose phis hold all the factor, if the lanes reach it together. Kernels load one way at a matrix's edge,
  // and another way inside it.
  BasicBlock* joinOf(const Factor& factor) const {
    auto* first = dyn_cast<PHINode>(factor.elements[0].holder);
    const auto isBeside = [&](Element element) {
      return isa<PHINode>(element.holder) && cast<PHINode>(element.holder)->getParent() == first->getParent();
    };
    const auto isConverged = [&](const BasicBlock* block) { return reloader_.isConverged(block); };
    return first && all_of(factor.elements, isBeside) && all_of(first->blocks(), isConverged) ? first->getParent()
                                                                                              : nullptr;
  }

  Values selectBefore(BasicBlock& join, const Factor& factor, Type* type, Arrangement arrangement) {
    IRBuilder<> builder(&join.front());
    const auto phis = map_to_vector<8>(factor.elements, [&](Element) { return builder.CreatePHI(type, 2); });
    for (BasicBlock* from : predecessors(&join)) {
      const Factor incoming{map_to_vector<8>(factor.elements, [&](Element element) {
        return Element::behind(cast<PHINode>(element.holder)->getIncomingValueForBlock(from), element.index);
      })};
      builder.SetInsertPoint(from->getTerminator());
      const Values values = select(builder, incoming, type, arrangement, false);
      for (auto [phi, value] : zip_equal(phis, values)) phi->addIncoming(value, from);
    }
    return {phis.begin(), phis.end()};
  }

  Reloader& reloader_;
  SmallVector<Known, 0> known_;
};

} // namespace

void lowerFragmentProducts(BasicBlock& block, Reloader& reloader) {
  Lowering lowering(reloader);
  for (Instruction& instruction : make_early_inc_range(block))
    if (opOf(&instruction) == Op::FragmentMultiply) lowering.lower(cast<CallInst>(instruction));
}

} // namespace metalloid::cuda
