// Loops whose lanes are far apart in memory, as when each walks a row of its own.
#pragma once

#include "cpu/codegen/target.hpp"

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// Gives such a loop a second form where that may be faster: a Region that runs it for one lane, vectorised along the
// loop. The trip counts choose between the two at run time. A search gets one that finds its last iteration. Then marks
// the loads that should have a window.
void planRowLoops(llvm::Function& function, const Target& target);

} // namespace metalloid::cpu
