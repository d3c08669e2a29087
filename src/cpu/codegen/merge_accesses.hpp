#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// Where a block loads or stores several neighbouring values for each thread, such as the fields of a structure, they
// become one access to a vector of words. Each alone would have the lanes far apart.
void mergeAccesses(llvm::Function& function);

} // namespace metalloid::cpu
