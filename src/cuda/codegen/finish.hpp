// Touches after the optimiser, which would undo them.
#pragma once

#include "ir/launch.hpp"
#include "passes/prepare/prepare.hpp"

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// The optimiser forgets that a load is invariant when it rewrites it. This marks those of the entry's buffers again.
void restoreInvariance(llvm::Function& entry, const passes::PreparedKernel& kernel, const ir::Variant& variant);

// Code generation may sink a cast of a loop's bound into the loop, and the driver then does not unroll it.
void pinLoopBounds(llvm::Function& entry);

// Some bytes of a word, put among those of a constant, take one instruction in place of three.
void permuteBytes(llvm::Function& entry);

} // namespace metalloid::cuda
