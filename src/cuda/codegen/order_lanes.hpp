#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// Puts a LaneFence between any two accesses of a linear function whose order matters between lanes.
void orderLanes(llvm::Function& function);

} // namespace metalloid::cuda
