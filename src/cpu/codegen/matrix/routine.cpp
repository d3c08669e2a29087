#include "cpu/codegen/matrix/routine.hpp"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace metalloid::cpu {
namespace {

constexpr Align rowAlignment = Align::Constant<tileSide * sizeof(float)>();

void define(Function& routine, unsigned count, const Target& target) {
  IRBuilder<> builder(BasicBlock::Create(routine.getContext(), "", &routine));
  Type *element = builder.getFloatTy(), *rowType = FixedVectorType::get(element, tileSide);
  const auto tiles = to_vector_of<Value*>(make_pointer_range(routine.args()));
  const ArrayRef<Value*> rights = ArrayRef(tiles).slice(1, count), results = ArrayRef(tiles).take_back(count);
  const auto rowOf = [&](Value* tile, unsigned row) { return builder.CreateConstGEP1_32(rowType, tile, row); };
  const auto loadRows = [&](ArrayRef<Value*> sideBySide, unsigned row) {
    const auto rows = map_to_vector(sideBySide, [&](Value* tile) -> Value* {
      return builder.CreateAlignedLoad(rowType, rowOf(tile, row), rowAlignment);
    });
    return count == 1 ? rows[0] : concatenateVectors(builder, rows);
  };

  // The sums take half of the registers.
  const unsigned columns = count * tileSide;
  const unsigned height =
      std::min<unsigned>(tileSide, target.vectorRegisters / 2 * target.vectorBytes / sizeof(float) / columns);
  for (unsigned top = 0; top < tileSide; top += height) {
    auto sums = map_to_vector(seq(top, top + height), [&](unsigned row) { return loadRows(results, row); });
    for (unsigned step = 0; step < tileSide; ++step) {
      Value* right = loadRows(rights, step);
      for (auto [row, sum] : enumerate(sums)) {
        Value* left =
            builder.CreateLoad(element, builder.CreateConstGEP1_32(element, tiles[0], (top + row) * tileSide + step));
        sum = builder.CreateIntrinsic(sum->getType(), Intrinsic::fmuladd,
                                      {builder.CreateVectorSplat(columns, left), right, sum});
      }
    }
    for (auto [row, sum] : enumerate(sums))
      for (auto [index, tile] : enumerate(results))
        builder.CreateAlignedStore(
            builder.CreateShuffleVector(sum, createSequentialMask(index * tileSide, tileSide, 0)),
            rowOf(tile, top + row), rowAlignment);
  }
  builder.CreateRetVoid();
}

} // namespace

void createTileProducts(IRBuilderBase& builder, const Target& target, Value* left, ArrayRef<Value*> rights,
                        ArrayRef<Value*> sums) {
  SmallVector<Value*> tiles{left};
  append_range(tiles, concat<Value* const>(rights, sums));
  Module& module = *builder.GetInsertBlock()->getModule();
  const std::string name = "multiply" + std::to_string(sums.size());
  Function* routine = module.getFunction(name);
  if (!routine) {
    routine = Function::Create(
        FunctionType::get(builder.getVoidTy(), SmallVector<Type*>(tiles.size(), left->getType()), false),
        Function::InternalLinkage, name, module);
    routine->setDoesNotThrow();
    routine->setWillReturn();
    routine->setOnlyAccessesArgMemory();
    define(*routine, sums.size(), target);
  }
  builder.CreateCall(routine, tiles);
}

} // namespace metalloid::cpu
