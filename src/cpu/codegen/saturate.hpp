#pragma once

#include <llvm/IR/IRBuilder.h>

namespace metalloid::cpu {

// From floats to the integers of `type`. LLVM has an intrinsic for this, for which it takes a vector apart.
llvm::Value* convertSaturating(llvm::IRBuilder<>& builder, llvm::Value* value, llvm::Type* type, bool isSigned);

} // namespace metalloid::cpu
