#pragma once

#include "cpu/codegen/target.hpp"

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// Turns the code of one thread into that of a SIMD-group: each value that varies becomes a vector of 32 lanes, and
// accesses obey their block's Predicate. The function must be scalarised and linear, with its SIMD functions expanded.
void widen(llvm::Function& function, const Target& target);

} // namespace metalloid::cpu
