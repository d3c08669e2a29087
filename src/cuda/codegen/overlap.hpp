// Lets a grid start while the one before it in the stream still runs, which CUDA calls programmatic dependent launch.
#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// Before its first access to device memory the kernel waits for the grid before it, unless its launch is independent
// of that, and then lets the next one start. Its first block also waits before it ends, so that grids end in order.
void allowOverlap(llvm::Function& entry);

} // namespace metalloid::cuda
