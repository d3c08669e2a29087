#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// A GPU kernel's loop steps by the size of its threadgroup or grid, so each SIMD-group reads a little and skips a lot,
// which the processor cannot foresee. This prefetches for such loads of buffers, in widened and optimised code.
void prefetchStridedLoads(llvm::Function& entry);

// A loop that reads several short rows gives the processor no time to see where they lead. This has its loads of
// vectors prefetch what they will read in the next iteration if it has a barrier, and else in the next threadgroup. The
// function must be linear.
void prefetchRows(llvm::Function& function);

} // namespace metalloid::cpu
