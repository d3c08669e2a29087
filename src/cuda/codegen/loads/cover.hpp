#pragma once

#include <llvm/IR/Instructions.h>

namespace metalloid::cuda {

// In an array of structures whose size is no multiple of a word, most elements are misaligned. A long load from one
// becomes loads of the aligned words that cover it, and shifts.
void coverMisalignedLoads(llvm::Function& entry);

// Whether that would be done to `size` bytes from where `first` loads.
bool isWorthCovering(const llvm::LoadInst& first, uint64_t size);

} // namespace metalloid::cuda
