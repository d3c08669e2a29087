#pragma once

#include "support/subnormals.hpp"

#include <llvm/IR/Module.h>

namespace metalloid::passes {

// Tells LLVM's folding and its back ends what becomes of subnormal floats. Functions that are made later need it again.
inline void markFloatMode(llvm::Module& module) {
  for (llvm::Function& function : module)
    if (!function.isDeclaration() && flushesSubnormals())
      function.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
}

} // namespace metalloid::passes
