// Thread variables that are too large for CUDA's local memory.
#pragma once

#include <cstdint>

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// CUDA gives a thread at most 512 KiB, and sets aside a frame for every thread that the card can hold at once, however
// few are launched. An H100 holds 270,336.
bool hasLargeFrame(const llvm::Function& function, unsigned copies = 1);

// Replaces `entry` by one whose second parameter points to device memory with a frame for each thread of the grid, and
// moves the largest variables there. Returns that frame's size, or 0, with nothing done, if the frame is not large.
uint64_t moveLargeVariables(llvm::Function& entry);

} // namespace metalloid::cuda
