// The ops and math that NVIDIA's hardware has instructions for.
#pragma once

#include "cuda/codegen/lane_order.hpp"

namespace metalloid::cuda {

// Replaces the collective ops and Lane, all of which the whole warp must be executing.
void lowerWarpOps(llvm::Function& function, unsigned architecture, LaneOrder order);

void useApproximateMath(llvm::Function& function);

// Picks the instructions for conversions, and the narrowest scope for atomics.
void lowerInstructions(llvm::Function& function);

} // namespace metalloid::cuda
