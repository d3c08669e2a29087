#pragma once

#include "cpu/codegen/target.hpp"

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// Has each product of SIMD-group matrices work on tiles in the frame, where a load spreads an element over a register
// for free. The function must be linear.
void multiplyInTiles(llvm::Function& function, const Target& target);

} // namespace metalloid::cpu
