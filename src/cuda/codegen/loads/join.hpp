#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// When each lane reads a few neighbouring scalars, far from those of the next lane, every load visits all the lanes'
// cache lines. This makes one vector load of such reads of an unchanging buffer, for `tryWideAccesses` to test.
void joinNeighbouringLoads(llvm::Function& function);

} // namespace metalloid::cuda
