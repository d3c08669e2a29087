#include "cpu/codegen/widener.hpp"

using namespace llvm;

namespace metalloid::cpu {

Parts widenRegion(Widener& widener, CallInst& call) {
  IRBuilder<>& builder = widener.builder;
  // A flag takes a byte in memory.
  const auto stored = [](Type* type) { return type->isIntOrIntVectorTy(1) ? type->getWithNewBitWidth(8) : type; };
  unsigned slots = 0;
  SmallVector<Value*> inputs;
  for (Value* input : call.args()) {
    Value* wide = widener.uniformity.varies(input) ? widener.wide(input) : nullptr;
    inputs.push_back(wide ? widener.spill(builder.CreateZExt(wide, stored(wide->getType())), slots++) : nullptr);
  }
  const ArrayRef<Type*> types = call.getType()->subtypes();
  const auto outputs =
      map_to_vector(types, [&](Type* type) { return widener.temporary(widener.wideType(stored(type)), slots++); });

  widener.forEachActiveLane([&](Value* lane) {
    auto* copy = cast<CallInst>(call.clone());
    for (auto [input, memory] : zip_equal(copy->args(), inputs)) {
      Type* type = stored(input->getType());
      if (memory)
        input =
            builder.CreateTrunc(builder.CreateLoad(type, widener.elementAddress(memory, type, lane)), input->getType());
    }
    builder.Insert(copy);
    for (auto [index, type, memory] : enumerate(types, outputs))
      builder.CreateStore(builder.CreateZExt(builder.CreateExtractValue(copy, index), stored(type)),
                          widener.elementAddress(memory, stored(type), lane));
  });

  Parts parts;
  for (auto [type, memory] : zip_equal(types, outputs))
    parts.push_back(builder.CreateTrunc(builder.CreateAlignedLoad(widener.wideType(stored(type)), memory, Align(64)),
                                        widener.wideType(type)));
  return parts;
}

} // namespace metalloid::cpu
