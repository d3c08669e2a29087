// Shorter ways than LLVM's round the vector instructions that a processor lacks. They come after the optimiser, which
// would undo them.
#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// An unsigned comparison with a uniform word becomes a signed one.
void flipUnsignedComparisons(llvm::Function& function);

// A sum of several popcounts adds the counts of their bytes first.
void sumBitCountsInBytes(llvm::Function& function);

} // namespace metalloid::cpu
