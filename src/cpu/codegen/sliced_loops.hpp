#pragma once

#include "cpu/codegen/target.hpp"

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// A long loop that writes no memory becomes a routine for a slice of the lanes, which is called for each
// slice. Its code is then half as long, and more of its values fit the registers.
void sliceLongLoops(llvm::Function& function, const Target& target);

} // namespace metalloid::cpu
