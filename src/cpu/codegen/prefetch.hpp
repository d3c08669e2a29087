#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// A GPU kernel's loop steps by the size of its threadgroup or grid, so each SIMD-group reads a little and skips a lot,
// which the processor cannot foresee. This prefetches for such loads of buffers, in widened and optimised code.
void prefetchStridedLoads(llvm::Function& entry);

// A loop that reads several short rows gives the processor no time to see where they lead. This has it prefetch what
// the next threadgroup will read in the same place. The function must be linear.
void prefetchNextThreadgroup(llvm::Function& function);

} // namespace metalloid::cpu
