#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// A vector access that is not known to be aligned becomes many narrow ones. Since it nearly always is aligned, each
// stretch of code that has such accesses gets a second copy for when they all are, and a test that picks the copy.
void tryWideAccesses(llvm::Function& function);

} // namespace metalloid::cuda
