#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// A GPU kernel's loop steps by the size of its threadgroup or grid, so each SIMD-group reads a little and skips a lot,
// which the processor cannot foresee. This prefetches for such loads of buffers, in widened and optimised code.
void prefetchStridedLoads(llvm::Function& entry);

} // namespace metalloid::cpu
