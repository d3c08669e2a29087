#pragma once

#include "frontend/compile.hpp"

namespace llvm {
class Module;
}

namespace metalloid::frontend {

// Turns what Clang generated into kernel IR, as ir/intrinsics.hpp and ir/references.hpp define it. Throws an Error if
// the source reached for something of Clang's that is no part of Metal.
void normalize(llvm::Module& module, const Options& options);

} // namespace metalloid::frontend
