#include "cuda/codegen/loads/cover.hpp"

#include "passes/primitives.hpp"

#include <llvm/IR/InstIterator.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

constexpr unsigned wordSize = 4, unitSize = 2 * wordSize, coveredSize = 16;

bool isInOddStructure(const Value* pointer, const DataLayout& layout) {
  SmallMapVector<Value*, APInt, 4> indices;
  APInt constant(64, 0);
  while (const auto* offset = dyn_cast<GEPOperator>(pointer)) {
    if (!offset->collectOffset(layout, 64, indices, constant)) return false;
    pointer = offset->getPointerOperand();
  }
  return any_of(make_second_range(indices),
                [](const APInt& size) { return size.sgt(coveredSize) && size.urem(wordSize) != 0; });
}

void cover(LoadInst& load) {
  IRBuilder<> builder(&load);
  Type* word = builder.getInt32Ty();
  Value* address = load.getPointerOperand();
  // LLVM takes the result of its `ptrmask` for the same address, and would answer neighbouring loads from these.
  const auto unitAround = [&](uint64_t offset) {
    Value* inside = builder.CreatePtrAdd(address, builder.getInt64(offset));
    Value* excess = builder.CreateAnd(builder.CreatePtrToInt(inside, builder.getInt64Ty()), unitSize - 1);
    return builder.CreatePtrAdd(inside, builder.CreateNeg(excess));
  };
  // Each unit holds a byte that the kernel reads, so none is on a page that is not there.
  Value* first = unitAround(0);
  SmallVector<Value*> words;
  for (Value* place : {first, builder.CreatePtrAdd(first, builder.getInt64(unitSize)), unitAround(coveredSize - 1)}) {
    LoadInst* unit = builder.CreateAlignedLoad(FixedVectorType::get(word, 2), place, Align(unitSize));
    unit->copyMetadata(load, LLVMContext::MD_invariant_load);
    for (const unsigned index : {0, 1}) words.push_back(builder.CreateExtractElement(unit, index));
  }
  Value* low = builder.CreatePtrToInt(address, word);
  Value* skipsAWord = builder.CreateIsNotNull(builder.CreateAnd(low, wordSize));
  for (const size_t index : seq(words.size() - 1))
    words[index] = builder.CreateSelect(skipsAWord, words[index + 1], words[index]);
  Value* shift = builder.CreateShl(low, 3);
  Value* result = PoisonValue::get(FixedVectorType::get(word, coveredSize / wordSize));
  for (const unsigned index : seq(coveredSize / wordSize))
    result = builder.CreateInsertElement(
        result, builder.CreateIntrinsic(word, Intrinsic::fshr, {words[index + 1], words[index], shift}), index);
  replaceAndErase(load, builder.CreateBitCast(result, load.getType()));
}

} // namespace

bool isWorthCovering(const LoadInst& first, uint64_t size) {
  return first.isSimple() && first.getPointerAddressSpace() == ir::DeviceSpace && first.getAlign() < wordSize &&
         size == coveredSize && isInOddStructure(first.getPointerOperand(), first.getDataLayout());
}

void coverMisalignedLoads(Function& entry) {
  for (Instruction& instruction : make_early_inc_range(instructions(entry)))
    if (auto* load = dyn_cast<LoadInst>(&instruction);
        load && isWorthCovering(*load, load->getType()->getPrimitiveSizeInBits() / 8))
      cover(*load);
}

} // namespace metalloid::cuda
