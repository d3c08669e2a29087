#include "passes/textures/arguments.hpp"

#include "ir/retype.hpp"
#include "ir/texture.hpp"

#include <llvm/ADT/Sequence.h>
#include <llvm/IR/Function.h>

using namespace llvm;

namespace metalloid::passes {

using ir::ArgumentKind;

Function& addTexelArguments(Function& function, std::vector<ir::Argument>& arguments) {
  SmallVector<Type*> types(function.getFunctionType()->params());
  for (const size_t index : seq(arguments.size())) {
    ir::Argument& texture = arguments[index];
    if (texture.kind != ArgumentKind::Texture) continue;
    texture.dataSize = sizeof(ir::TextureRecord);
    arguments.push_back(
        {.name = texture.name, .kind = ArgumentKind::Texels, .index = texture.index, .isReadOnly = texture.isReadOnly});
    types.push_back(PointerType::get(function.getContext(), ir::DeviceSpace));
  }
  if (types.size() == function.arg_size()) return function;
  return ir::retype(function, FunctionType::get(function.getReturnType(), types, false));
}

size_t texelsOf(const PreparedKernel& kernel, size_t texture) {
  return find_if(kernel.arguments,
                 [&](const ir::Argument& each) {
                   return each.kind == ArgumentKind::Texels && each.index == kernel.arguments[texture].index;
                 }) -
         kernel.arguments.begin();
}

} // namespace metalloid::passes
