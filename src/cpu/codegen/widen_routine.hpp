#pragma once

#include "cpu/codegen/target.hpp"

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// Linearises and widens a function that the kernel calls with uniform arguments, and that has a lane count of its own.
void widenRoutine(llvm::Function& routine, const Target& target);

} // namespace metalloid::cpu
