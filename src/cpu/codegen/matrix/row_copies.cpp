#include "cpu/codegen/matrix/row_copies.hpp"

#include "cpu/codegen/matrix/routine.hpp"
#include "cpu/codegen/widen.hpp"
#include "passes/analysis/lane_pattern.hpp"
#include "passes/primitives.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

constexpr unsigned lanesInARow = tileSide / 2;

struct Copy {
  LoadInst* load;
  SmallVector<Instruction*, 3> conversions; // of the first element, the last one first
  StoreInst* store;
};

// bfloat is widened by a shift.
bool areSameConversion(Value* a, Value* b) {
  auto *first = dyn_cast<Instruction>(a), *second = dyn_cast<Instruction>(b);
  if (!first || !second || !first->isSameOperationAs(second)) return false;
  if (first->isShift()) return isa<ConstantInt>(first->getOperand(1)) && first->getOperand(1) == second->getOperand(1);
  return isa<CastInst>(first) && !first->getOperand(0)->getType()->isVectorTy();
}

std::optional<Copy> copyEndingIn(StoreInst& store) {
  Copy copy{nullptr, {}, &store};
  Value *source = store.getValueOperand(), *first = nullptr, *second = nullptr;
  if (match(source, m_InsertElt(m_InsertElt(m_Value(), m_Value(first), m_Zero()), m_Value(second), m_One()))) {
    while (areSameConversion(first, second)) {
      first = copy.conversions.emplace_back(cast<Instruction>(first))->getOperand(0);
      second = cast<Instruction>(second)->getOperand(0);
    }
    if (!match(first, m_ExtractElt(m_Value(source), m_Zero())) ||
        !match(second, m_ExtractElt(m_Specific(source), m_One())))
      return std::nullopt;
  }
  copy.load = dyn_cast<LoadInst>(source);
  return copy.load && copy.load->getParent() == store.getParent() ? std::optional(copy) : std::nullopt;
}

// Whether the load would still read the same just before the store.
bool canWait(const Copy& copy) {
  if (copy.load->hasMetadata(LLVMContext::MD_invariant_load)) return true;
  const bool readsTile = copy.load->hasMetadata(unmaskedTag);
  return none_of(make_range(copy.load->getIterator(), copy.store->getIterator()), [&](const Instruction& between) {
    const Op op = opOf(&between);
    const bool writesTile = between.hasMetadata(unmaskedTag) || (isa<CallInst>(between) && op == Op::None);
    return between.mayWriteToMemory() && op != Op::SimdgroupBarrier && (readsTile || !writesTile);
  });
}

LaneOrder rowByRow() {
  LaneOrder order{};
  for (auto [place, lane] : enumerate(order)) lane = ir::matrixLane(place / lanesInARow, place % lanesInARow * 2);
  return order;
}

class RowCopier {
public:
  explicit RowCopier(Function& function)
      : function_(function), uniformity_(function),
        patterns_(uniformity_, function.getDataLayout(), /*guesses=*/false, rowByRow()),
        builder_(function.getContext()) {}

  void run() {
    SmallVector<std::pair<Copy, Instruction*>, 0> copies;
    for (Instruction& instruction : instructions(function_))
      if (auto* store = dyn_cast<StoreInst>(&instruction); store && isMatrixAccess(*store))
        if (const auto copy = copyEndingIn(*store); copy && isMatrixAccess(*copy->load))
          copies.emplace_back(*copy, canWait(*copy) ? static_cast<Instruction*>(store) : copy->load);
    for (const auto& [copy, loadPlace] : copies) build(copy, *loadPlace);
    for (const auto& [copy, loadPlace] : copies) copy.store->eraseFromParent();
  }

private:
  // Whether all lanes take part, and those of each row touch it from left to right.
  bool isMatrixAccess(Instruction& access) {
    const auto* type = dyn_cast<FixedVectorType>(getLoadStoreType(&access));
    if (!type || type->getNumElements() != 2 || type->getScalarSizeInBits() < 8 || access.isVolatile()) return false;
    const Value* predicate = predicateOf(*access.getParent());
    if (predicate && uniformity_.varies(predicate) && !access.hasMetadata(unmaskedTag)) return false;
    const LanePattern& pattern = patterns_.of(getLoadStorePointerOperand(&access));
    const int64_t size = type->getScalarSizeInBits() / 4;
    return pattern.isCertain() && pattern.runLength >= lanesInARow && all_of(seq(ir::simdWidth), [&](unsigned place) {
             return pattern.offsets[place] - pattern.offsets[place - place % lanesInARow] == place % lanesInARow * size;
           });
  }

  SmallVector<Value*> rowsOf(Instruction& access) {
    return patterns_.evaluateAddresses(builder_, getLoadStorePointerOperand(&access),
                                       map_to_vector(seq(tileSide), [](unsigned row) { return row * lanesInARow; }));
  }

  void build(const Copy& copy, Instruction& loadPlace) {
    const auto rowOf = [](const Value* value) {
      return FixedVectorType::get(value->getType()->getScalarType(), tileSide);
    };
    builder_.SetInsertPoint(&loadPlace);
    SmallVector<Value*> rows = rowsOf(*copy.load);
    for (Value*& row : rows) row = builder_.CreateAlignedLoad(rowOf(copy.load), row, Align(1));
    builder_.SetInsertPoint(copy.store);
    for (auto [row, address] : zip_equal(rows, rowsOf(*copy.store))) {
      for (const Instruction* conversion : reverse(copy.conversions))
        row = conversion->isShift()
                  ? builder_.CreateBinOp(Instruction::BinaryOps(conversion->getOpcode()), row,
                                         builder_.CreateVectorSplat(tileSide, conversion->getOperand(1)))
                  : builder_.CreateCast(Instruction::CastOps(conversion->getOpcode()), row, rowOf(conversion));
      builder_.CreateAlignedStore(row, address, Align(1));
    }
  }

  Function& function_;
  Uniformity uniformity_;
  LanePatterns patterns_;
  IRBuilder<> builder_;
};

} // namespace

void copyMatricesByRows(Function& function) { RowCopier(function).run(); }

} // namespace metalloid::cpu
