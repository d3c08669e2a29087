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

// Gives a structure of a 2D texture's four channels, filtered linearly at a position, or null if the hardware cannot.
using HardwareFilter = llvm::function_ref<llvm::Value*(llvm::IRBuilder<>& builder, size_t texture, uint64_t sampler,
                                                       llvm::Value* x, llvm::Value* y)>;

struct TextureStyle {
  bool loadsAlways = false; // a load from an unchanging texture has no branch, so that many can be under way at once
  HardwareFilter filter;
  TexelAccessHook hook;
};

void expandTextures(llvm::Function& function, const PreparedKernel& kernel, const ir::Variant& variant,
                    const TextureStyle& style = {});

} // namespace metalloid::passes
