// Turns the operations on textures into loads, stores and arithmetic, which is all that an engine or the checker sees.
#pragma once

#include "ir/launch.hpp"
#include "passes/textures/arguments.hpp"

#include <llvm/IR/IRBuilder.h>

namespace metalloid::passes {

// Whether each operation names one of the kernel's own textures. Any other gets the code that serves every format.
bool knowsItsTextures(llvm::Function& function);

// Emits something before a read, a write or an atomic. The place is x, y, z, the slice and the level.
using TexelAccessHook = llvm::function_ref<void(llvm::IRBuilder<>& builder, llvm::Value* record, bool writes,
                                                llvm::Value* isInside, llvm::ArrayRef<llvm::Value*> place)>;

struct TextureStyle {
  bool loadsAlways = false; // a load from an unchanging texture has no branch, so that many can be under way at once
  TexelAccessHook hook;
};

void expandTextures(llvm::Function& function, const PreparedKernel& kernel, const ir::Variant& variant,
                    const TextureStyle& style = {});

} // namespace metalloid::passes
