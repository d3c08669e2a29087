#pragma once

#include "ir/container.hpp"

namespace llvm {
class Module;
}

namespace metalloid::frontend {

// Exports a [[visible]] function under its host name, or lets a pipeline link it if it is only declared. Of overloads,
// the host sees the first.
void markVisible(llvm::Module& module, std::string_view symbol, std::string_view name, ir::Unit& unit);

// Fills in what only the code can tell: a unit's symbols, and the function constants that each kernel reaches.
void describe(llvm::Module& module, ir::Unit& unit);

} // namespace metalloid::frontend
