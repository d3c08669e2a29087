// A lane's elements 2i and 2i + 1 are its part of an 8x8 matrix, so a fragment is four of those. Each has half of the
// rows, and every other pair of columns. The left factor's columns and the right one's rows must be in the same order,
// so one of the two is shuffled even if neither is transposed.
#include "passes/fragment_products.hpp"

#include "passes/lockstep/expand_simd.hpp"
#include "passes/primitives.hpp"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallVectorExtras.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

using Elements = SmallVector<Value*, ir::fragmentElements>;

unsigned laneOf(Cell cell) { return ir::matrixLane(cell.row % 8, cell.column / 4 * 2); }
unsigned elementOf(Cell cell) { return cell.row / 8 * 4 + cell.column % 4; }

// The fragment's row or column that is this one of its first or second 8x8 matrix.
unsigned inHalves(unsigned which, unsigned line) { return which * 8 + line; }
unsigned inPairs(unsigned which, unsigned line) { return line / 2 * 4 + which * 2 + line % 2; }

Elements elementsOf(IRBuilderBase& builder, Value* fragment) {
  return map_to_vector<ir::fragmentElements>(
      seq(ir::fragmentElements), [&](unsigned index) { return builder.CreateExtractElement(fragment, index); });
}

class Expander {
public:
  void expand(CallInst& product) {
    IRBuilder<> builder(&product);
    const Elements left = arranged(builder, product, ir::LeftFragment);
    const Elements right = arranged(builder, product, ir::RightFragment);
    Elements sums = elementsOf(builder, product.getArgOperand(ir::AddedFragment));
    auto input = ir::MatrixInput(constantOperand(product, ir::FragmentType));
    if (input == ir::MatrixInput::TensorFloat) input = ir::MatrixInput::Float;
    for (const unsigned inner : {0, 1})
      for (const unsigned column : {0, 1})
        for (const unsigned row : {0, 1}) {
          const unsigned a = 4 * row + 2 * inner, b = 4 * inner + 2 * column, c = 4 * row + 2 * column;
          Value* pair = createOp(
              builder, Op::MatrixMultiply, FixedVectorType::get(builder.getFloatTy(), 2),
              {left[a], left[a + 1], right[b], right[b + 1], sums[c], sums[c + 1], builder.getInt32(uint32_t(input))});
          for (const unsigned which : {0, 1}) sums[c + which] = builder.CreateExtractElement(pair, which);
        }
    Value* result = PoisonValue::get(product.getType());
    for (auto [index, sum] : enumerate(sums)) result = builder.CreateInsertElement(result, sum, index);
    replaceAndErase(product, result);
  }

private:
  // The factor as four 8x8 matrices, row by row.
  Elements arranged(IRBuilderBase& builder, CallInst& product, ir::FragmentOperand factor) {
    const bool isLeft = factor == ir::LeftFragment, transposesLeft = constantOperand(product, ir::TransposesLeft);
    const bool isTransposed = isLeft ? transposesLeft : constantOperand(product, ir::TransposesRight);
    Value* fragment = product.getArgOperand(factor);
    // The inner dimension keeps the order of the left factor, unless that is shuffled anyway.
    if (!isTransposed && isLeft != transposesLeft) return elementsOf(builder, fragment);
    const auto inner = transposesLeft ? inHalves : inPairs;
    const auto rows = isLeft ? inHalves : inner, columns = isLeft ? inner : inPairs;
    Elements& known = known_[{fragment, isLeft | isTransposed << 1 | transposesLeft << 2}];
    if (!known.empty()) return known;
    const Elements stored = elementsOf(builder, fragment);
    for (unsigned element = 0; element < ir::fragmentElements; ++element)
      known.push_back(gatherFromFragment(builder, stored, [&](unsigned lane) {
        const unsigned row = rows(element / 4, ir::matrixRow(lane));
        const unsigned column = columns(element / 2 % 2, ir::matrixColumn(lane) + element % 2);
        return isTransposed ? Cell{column, row} : Cell{row, column};
      }));
    return known;
  }

  DenseMap<std::pair<Value*, int>, Elements> known_;
};

} // namespace

Cell fragmentCell(unsigned lane, unsigned element) {
  return {ir::matrixRow(lane) + element / 4 * 8, 2 * ir::matrixColumn(lane) + element % 4};
}

Value* gatherFromFragment(IRBuilderBase& builder, ArrayRef<Value*> elements, function_ref<Cell(unsigned)> wanted) {
  Value* lane = createOp(builder, Op::Lane, builder.getInt32Ty());
  const auto bitOfLane = [&](unsigned bit) { return builder.CreateAnd(builder.CreateLShr(lane, bit), 1); };
  const unsigned bits = countr_zero(ir::simdWidth);
  Value* source = builder.getInt32(laneOf(wanted(0)));
  for (unsigned bit = 0; bit < bits; ++bit)
    if (const unsigned moved = laneOf(wanted(1 << bit)) ^ laneOf(wanted(0)))
      source = builder.CreateOr(builder.CreateShl(bitOfLane(bit), countr_zero(moved)), source);

  // Lanes want different elements of their sources, so each of those is shuffled, and the lane's bits choose.
  SmallDenseMap<Value*, Value*, ir::fragmentElements> shuffled;
  SmallVector<Value*, ir::simdWidth> choices;
  for (unsigned each = 0; each < ir::simdWidth; ++each) {
    Value* element = elements[elementOf(wanted(each))];
    if (!shuffled.contains(element)) shuffled[element] = createShuffle(builder, element, source);
    choices.push_back(shuffled[element]);
  }
  for (unsigned bit = 0; bit < bits; ++bit) {
    DenseMap<std::pair<Value*, Value*>, Value*> chosen;
    for (size_t pair = 0; pair < ir::simdWidth >> (bit + 1); ++pair) {
      Value *clear = choices[2 * pair], *set = choices[2 * pair + 1];
      Value*& choice = chosen[{clear, set}];
      if (!choice) choice = clear == set ? set : builder.CreateSelect(builder.CreateIsNull(bitOfLane(bit)), clear, set);
      choices[pair] = choice;
    }
  }
  return choices[0];
}

void expandFragmentProducts(Function& function) {
  for (BasicBlock& block : function) {
    Expander expander;
    for (Instruction& instruction : make_early_inc_range(block))
      if (opOf(&instruction) == Op::FragmentMultiply) expander.expand(cast<CallInst>(instruction));
  }
}

} // namespace metalloid::passes
