// The ops and math that NVIDIA's hardware has instructions for.
#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// Replaces the collective ops and Lane, all of which the whole warp must be executing.
void lowerWarpOps(llvm::Function& function, unsigned architecture);

void useApproximateMath(llvm::Function& function);

// Picks the instructions for conversions, and the narrowest scope for atomics.
void lowerInstructions(llvm::Function& function);

} // namespace metalloid::cuda
