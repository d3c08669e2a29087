#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// Between two barriers, a threadgroup has nothing to do while it waits for device memory. So a loop with barriers loads
// what it can an iteration ahead, into registers.
void pipelineLoads(llvm::Function& entry, unsigned threadsPerBlock, bool staysTogether);

// What `staysTogether` says, which must be asked before the kernel is linearised.
bool passesBarriersTogether(llvm::Function& function);

} // namespace metalloid::cuda
