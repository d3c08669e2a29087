#pragma once

namespace llvm {
class Module;
}

namespace metalloid::passes {

// Makes each function pointer a number, and each call through one a switch among the functions of its type whose
// address the module takes, or that have a handle. A call through any other value does nothing.
void makeCallsDirect(llvm::Module& module);

} // namespace metalloid::passes
