#include "passes/grids/assume_strides.hpp"

#include "passes/primitives.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

constexpr StringLiteral opaqueName = "metalloid.stride";

Function* opaqueIn(IRBuilderBase& builder) {
  Module& module = *builder.GetInsertBlock()->getModule();
  auto* opaque =
      cast<Function>(module.getOrInsertFunction(opaqueName, builder.getInt64Ty(), builder.getInt64Ty()).getCallee());
  opaque->setDoesNotAccessMemory();
  opaque->setDoesNotThrow();
  opaque->setWillReturn();
  opaque->setSpeculatable();
  return opaque;
}

unsigned zerosAt(FixedPlace place, const PreparedKernel& kernel, const ir::Variant& variant) {
  for (auto [stride, zeros] : zip(kernel.strides, variant.strideZeros))
    if (stride.argument == place.argument && stride.offset == place.offset) return zeros;
  return 0;
}

// As a multiple of an opaque number, which the optimiser cannot rewrite into several masks that no analysis would
// relate.
Value* asMultiple(IRBuilderBase& builder, Value* stride, unsigned zeros) {
  if (zeros == 0) return stride;
  Value* factor = builder.CreateSExt(builder.CreateAShr(stride, zeros, "", /*isExact=*/true), builder.getInt64Ty());
  return builder.CreateTrunc(builder.CreateShl(builder.CreateCall(opaqueIn(builder), factor), zeros),
                             stride->getType());
}

Value* withZeros(LoadInst& load, FixedPlace place, const PreparedKernel& kernel, const ir::Variant& variant) {
  IRBuilder<> builder(load.getNextNode());
  const auto* vector = dyn_cast<FixedVectorType>(load.getType());
  if (!vector) return asMultiple(builder, &load, zerosAt(place, kernel, variant));
  Value* result = &load;
  for (unsigned index = 0; index < vector->getNumElements(); ++index, place.offset += vector->getScalarSizeInBits() / 8)
    if (const unsigned zeros = zerosAt(place, kernel, variant))
      result = builder.CreateInsertElement(
          result, asMultiple(builder, builder.CreateExtractElement(&load, index), zeros), index);
  return result;
}

} // namespace

void assumeStrides(Function& function, const PreparedKernel& kernel, const ir::Variant& variant) {
  SmallVector<std::pair<LoadInst*, FixedPlace>> fields;
  for (Instruction& instruction : instructions(function))
    if (auto* load = dyn_cast<LoadInst>(&instruction))
      if (const auto place = fixedPlaceOf(*load)) fields.emplace_back(load, *place);
  IRBuilder<> start(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (auto [load, place] : fields) {
    if (variant.isInline(place.argument) && place.offset < kernel.arguments[place.argument].dataSize) {
      load->setOperand(0, start.CreatePtrAdd(function.getArg(place.argument), start.getInt64(place.offset)));
      load->moveBefore(start.GetInsertPoint());
    }
    const SmallVector<Use*> uses(make_pointer_range(load->uses()));
    Value* known = withZeros(*load, place, kernel, variant);
    for (Use* use : uses) use->set(known);
  }
}

void revealStrides(Function& function) {
  if (Function* opaque = function.getParent()->getFunction(opaqueName))
    for (User* call : make_early_inc_range(opaque->users()))
      replaceAndErase(*cast<Instruction>(call), call->getOperand(0));
}

} // namespace metalloid::passes
