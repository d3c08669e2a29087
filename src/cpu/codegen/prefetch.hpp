#pragma once

#include <llvm/ADT/ArrayRef.h>

namespace llvm {
class Function;
class Value;
} // namespace llvm

namespace metalloid::cpu {

// Where the lanes touch one stretch of a buffer outside any loop, fetches what later SIMD-groups will. The processor
// falls behind by itself once there is arithmetic between the accesses. It comes before `widen`, whose `streamed`
// arguments are left out.
void prefetchStreams(llvm::Function& function, llvm::ArrayRef<const llvm::Value*> streamed);

// A GPU kernel's loop steps by the size of its threadgroup or grid, so each SIMD-group reads a little and skips a lot,
// which the processor cannot foresee. This prefetches for such loads of buffers, in widened and optimised code.
void prefetchStridedLoads(llvm::Function& entry);

// A loop that reads several short rows gives the processor no time to see where they lead. This has its loads of
// vectors prefetch what they will read in the next iteration if it has a barrier, and else in the next threadgroup. The
// function must be linear.
void prefetchRows(llvm::Function& function);

} // namespace metalloid::cpu
