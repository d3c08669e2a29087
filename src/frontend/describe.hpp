#pragma once

#include "ir/container.hpp"

namespace llvm {
class Module;
}

namespace metalloid::frontend {

// Fills in what only the code can tell: a unit's symbols, and the function constants that each kernel reaches.
void describe(llvm::Module& module, ir::Unit& unit);

} // namespace metalloid::frontend
