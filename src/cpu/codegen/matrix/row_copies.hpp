#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// A matrix that is loaded, perhaps converted, and stored need not pass through the lanes. This moves its rows as
// vectors instead. The function must be linear.
void copyMatricesByRows(llvm::Function& function);

} // namespace metalloid::cpu
