#include "cpu/codegen/matrix.hpp"

#include "passes/primitives.hpp"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>

#include <llvm/IR/Module.h>

using namespace llvm;

namespace metalloid::cpu {
namespace {

constexpr const char* productName = "metalloid.matrix_product";
constexpr const char* keepsNoRegister = "no_callee_saved_registers";
using enum ir::MatrixOperand;

constexpr Align factorAlignment = Align::Constant<64>();

// Eight lanes hold a quarter of a matrix: four rows, and in each of their two vectors two of four columns.
constexpr unsigned quarter = 8;

// Keeps the factors that were last used in memory, since the products of a tile share them.
class Shelf {
public:
  explicit Shelf(Function& function) : function_(function) {}

  void forget() {
    for (Place& place : places_) place.factor = {};
  }

  // The address of the factor's first elements, which its second ones follow.
  Value* place(IRBuilder<>& builder, CallInst& product, ir::MatrixOperand factor) {
    const Factor wanted(product.getArgOperand(factor), product.getArgOperand(factor + 1));
    auto* found = find_if(places_, [&](const Place& place) { return place.factor == wanted; });
    if (found == places_.end()) {
      Type* half = wanted.first->getType();
      if (places_.empty() || (places_.front().factor.first && places_.size() < capacity))
        places_.insert(places_.begin(), {new AllocaInst(ArrayType::get(half, 2), 0, nullptr, factorAlignment, "factor",
                                                        function_.getEntryBlock().begin()),
                                         {}});
      found = places_.begin();
      found->factor = wanted;
      builder.CreateAlignedStore(wanted.first, found->memory, factorAlignment);
      builder.CreateAlignedStore(wanted.second, builder.CreateConstGEP1_32(half, found->memory, 1), factorAlignment);
    }
    std::rotate(found, found + 1, places_.end());
    return places_.back().memory;
  }

private:
  using Factor = std::pair<Value*, Value*>;
  struct Place {
    Value* memory;
    Factor factor;
  };
  static constexpr unsigned capacity = 32;

  Function& function_;
  SmallVector<Place> places_; // the most recently used last
};

// Spreads the elements of a factor in memory over the lanes that need them.
class FactorReader {
public:
  FactorReader(IRBuilder<>& builder, Value* memory, const Target& target)
      : builder_(builder), memory_(memory), permutes_(target.permutesTwoRegisters && target.vectorBytes == 64) {}

  // In each lane, the element of its row in this column.
  Value* column(unsigned column) const {
    const auto source = [&](unsigned lane) { return ir::matrixLane(ir::matrixRow(lane), column); };
    if (permutes_) return permuted(column % 2, 0, ir::simdWidth, source);
    const auto ofRows = [&](unsigned first) {
      return permuted(column % 2, ir::matrixLane(first, column & 4), quarter, source);
    };
    Value *upper = ofRows(0), *lower = ofRows(4);
    return concatenateVectors(builder_, {upper, upper, lower, lower});
  }

  // In each lane, the element of its first or second column in this row.
  Value* row(unsigned row, unsigned which) const {
    if (permutes_)
      return permuted(which, 0, ir::simdWidth,
                      [&](unsigned lane) { return ir::matrixLane(row, ir::matrixColumn(lane)); });
    const auto ofColumns = [&](unsigned first) {
      Value* pair = load(builder_.getDoubleTy(), which, ir::matrixLane(row, first));
      return builder_.CreateBitCast(builder_.CreateVectorSplat(quarter / 2, pair), floats(quarter));
    };
    Value *left = ofColumns(0), *right = ofColumns(4);
    return concatenateVectors(builder_, {left, right, left, right});
  }

private:
  Type* floats(unsigned count) const { return FixedVectorType::get(builder_.getFloatTy(), count); }

  Value* load(Type* type, unsigned which, unsigned lane) const {
    Value* address = builder_.CreateConstGEP1_32(builder_.getFloatTy(), memory_, which * ir::simdWidth + lane);
    return builder_.CreateAlignedLoad(type, address, commonAlignment(factorAlignment, 4 * lane));
  }

  Value* permuted(unsigned which, unsigned first, unsigned count, function_ref<unsigned(unsigned)> source) const {
    return builder_.CreateShuffleVector(
        load(floats(count), which, first),
        map_to_vector(seq(count), [&](unsigned lane) { return int(source(lane) % count); }));
  }

  IRBuilder<>& builder_;
  Value* memory_;
  bool permutes_; // a register holds half a matrix, and no load can spread that
};

// It takes the addresses of the factors, and the addend in registers.
Function& defineRoutine(Module& module, StructType* pair, const Target& target) {
  IRBuilder<> builder(module.getContext());
  Type* wide = pair->getElementType(0);
  Function& routine =
      *Function::Create(FunctionType::get(pair, {builder.getPtrTy(), builder.getPtrTy(), wide, wide}, false),
                        Function::InternalLinkage, "multiply", module);
  routine.setCallingConv(target.vectorCallingConvention);
  routine.setDoesNotThrow();
  routine.addFnAttr(keepsNoRegister);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", &routine));
  const FactorReader left(builder, routine.getArg(0), target), right(builder, routine.getArg(1), target);
  std::array<Value*, 2> sums{routine.getArg(2), routine.getArg(3)};
  for (unsigned step = 0; step < 8; ++step) {
    Value* column = left.column(step);
    for (auto [which, sum] : enumerate(sums))
      sum = builder.CreateIntrinsic(wide, Intrinsic::fmuladd, {column, right.row(step, which), sum});
  }
  builder.CreateAggregateRet(sums.data(), sums.size());
  return routine;
}

void callRoutine(CallInst& product, Function& routine, Shelf& shelf) {
  IRBuilder<> builder(&product);
  CallInst* call = builder.CreateCall(&routine, {shelf.place(builder, product, LeftFactor),
                                                 shelf.place(builder, product, RightFactor),
                                                 product.getArgOperand(Addend), product.getArgOperand(Addend + 1)});
  call->setCallingConv(routine.getCallingConv());
  call->addFnAttr(Attribute::get(call->getContext(), keepsNoRegister));
  passes::replaceAndErase(product, call);
}

} // namespace

Value* createMatrixProduct(IRBuilder<>& builder, ArrayRef<Value*> elements) {
  Type* wide = elements[0]->getType();
  auto* type = FunctionType::get(StructType::get(wide, wide), SmallVector<Type*>(elements.size(), wide), false);
  CallInst* product =
      builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(productName, type), elements);
  product->setDoesNotAccessMemory();
  product->setDoesNotThrow();
  product->addFnAttr(Attribute::WillReturn);
  return product;
}

void expandMatrixProducts(Function& function, const Target& target) {
  const Function* declaration = function.getParent()->getFunction(productName);
  if (!declaration) return;
  Function& routine = defineRoutine(*function.getParent(), cast<StructType>(declaration->getReturnType()), target);
  Shelf shelf(function);
  for (BasicBlock& block : function) {
    shelf.forget();
    for (Instruction& instruction : make_early_inc_range(block))
      if (auto* call = dyn_cast<CallInst>(&instruction); call && call->getCalledFunction() == declaration)
        callRoutine(*call, routine, shelf);
  }
}

} // namespace metalloid::cpu
