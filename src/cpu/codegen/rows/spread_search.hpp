#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// Like `spreadIterations`, for a loop that only looks for its exit and returns the number of the iteration that takes
// it. All its loads must be able to go on past that one.
bool spreadSearch(llvm::Function& function);

} // namespace metalloid::cpu
