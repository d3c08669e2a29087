#include "cpu/codegen/matrix/routine.hpp"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace metalloid::cpu {
namespace {

constexpr unsigned rowBytes = tileSide * sizeof(float);

// The rows that are multiplied as one vector.
unsigned bandHeight(const Target& target) { return std::max(1U, target.vectorBytes / rowBytes); }

void define(Function& routine, unsigned count, const Target& target) {
  IRBuilder<> builder(BasicBlock::Create(routine.getContext(), "", &routine));
  const unsigned band = bandHeight(target);
  const auto tiles = to_vector_of<Value*>(make_pointer_range(routine.args()));
  const ArrayRef<Value*> rights = ArrayRef(tiles).slice(1, count), results = ArrayRef(tiles).take_back(count);
  const auto rowOf = [&](Value* tile, unsigned row) {
    return builder.CreateConstGEP1_32(builder.getFloatTy(), tile, row * tileSide);
  };
  const auto loadRows = [&](Value* tile, unsigned first, unsigned rows) {
    return builder.CreateAlignedLoad(FixedVectorType::get(builder.getFloatTy(), rows * tileSide), rowOf(tile, first),
                                     Align(rowBytes));
  };
  const auto spread = [&](Value* rows, function_ref<unsigned(unsigned row, unsigned column)> source) {
    return builder.CreateShuffleVector(rows, map_to_vector(seq(band * tileSide), [&](unsigned place) {
                                         return int(source(place / tileSide, place % tileSide));
                                       }));
  };
  const auto leftColumn = [&](unsigned first, unsigned step) {
    if (band > 1)
      return spread(loadRows(tiles[0], first, band), [&](unsigned row, unsigned) { return row * tileSide + step; });
    return builder.CreateVectorSplat(
        tileSide, builder.CreateLoad(builder.getFloatTy(),
                                     builder.CreateConstGEP1_32(builder.getFloatTy(), rowOf(tiles[0], first), step)));
  };

  // The sums take half of the registers.
  const unsigned height =
      std::clamp(bit_floor(target.vectorRegisters / 2 * target.vectorBytes / rowBytes / count), band, tileSide);
  for (unsigned top = 0; top < tileSide; top += height) {
    SmallVector<Value*, 16> sums;
    for (unsigned row = top; row < top + height; row += band)
      for (Value* tile : results) sums.push_back(loadRows(tile, row, band));
    for (unsigned step = 0; step < tileSide; ++step) {
      const auto rightRows = map_to_vector(rights, [&](Value* tile) {
        return spread(loadRows(tile, step, 1), [](unsigned, unsigned column) { return column; });
      });
      for (const unsigned index : seq(height / band)) {
        Value* left = leftColumn(top + index * band, step);
        for (auto [sum, right] : zip_equal(MutableArrayRef(sums).slice(index * count, count), rightRows))
          sum = builder.CreateIntrinsic(sum->getType(), Intrinsic::fmuladd, {left, right, sum});
      }
    }
    for (auto [index, sum] : enumerate(sums))
      builder.CreateAlignedStore(sum, rowOf(results[index % count], top + index / count * band), Align(rowBytes));
  }
  builder.CreateRetVoid();
}

} // namespace

unsigned mostProductsAtOnce(const Target& target) { return 2 * bandHeight(target); }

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
