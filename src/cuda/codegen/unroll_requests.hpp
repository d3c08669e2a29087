#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// LLVM obeys `#pragma unroll` at any size, and the driver's time grows faster than the code. So a loop that would
// become thousands of instructions stays a loop, unless it multiplies matrices, or indexes a thread's array with no
// meeting of lanes.
void limitUnrollRequests(llvm::Function& function);

} // namespace metalloid::cuda
