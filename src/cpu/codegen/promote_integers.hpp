#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// Bytes and shorts that are cut out of words and then compared or extended again are computed in words throughout,
// which spares packing and unpacking the vectors. It comes after the optimiser, which narrows them.
void promoteIntegers(llvm::Function& function);

} // namespace metalloid::cpu
