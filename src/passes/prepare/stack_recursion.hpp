#pragma once

namespace llvm {
class Function;
}

namespace metalloid::passes {

constexpr unsigned defaultRecursionDepth = 64;
constexpr unsigned maxRecursionBytes = 256 << 10; // of each thread's memory

// Turns a function's calls of itself into a loop over a stack in thread memory. A thread that goes deeper than the
// stack traps. A pipeline's own call depth may lengthen the stack, or shorten one that is too large.
// Throws an Error if the stack would be too large.
void stackRecursion(llvm::Function& function);

} // namespace metalloid::passes
