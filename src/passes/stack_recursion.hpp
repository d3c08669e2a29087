#pragma once

namespace llvm {
class Function;
}

namespace metalloid::passes {

constexpr unsigned maxRecursionDepth = 64;

// Turns a function's calls of itself into a loop over a stack in thread memory. A thread that goes deeper than
// maxRecursionDepth stores to an address that faults.
void stackRecursion(llvm::Function& function);

} // namespace metalloid::passes
