// The checker sees a texture's accesses as loads and stores, and has a mark for those that miss it.
#pragma once

#include "passes/prepare/prepare.hpp"

#include <llvm/IR/Instructions.h>

namespace metalloid::check {

// Its operands are the texture, whether the access is outside, and then the TexelPlace.
struct TexelMark {
  llvm::CallInst* call = nullptr;
  bool writes = false;
};

void expandAndMarkTextures(llvm::Function& function, const passes::PreparedKernel& kernel);

std::optional<TexelMark> asTexelMark(llvm::Instruction& instruction);

} // namespace metalloid::check
