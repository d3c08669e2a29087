#pragma once

namespace llvm {
class Module;
class Type;
} // namespace llvm

namespace metalloid::passes {

// Whether two types differ at most in the names of their structures. Linking may give one structure of the source the
// name of any other with its layout.
bool isSameButForNames(const llvm::Type* left, const llvm::Type* right);

// Makes each function pointer a number, and each call through one a switch among the functions of its type whose
// address the module takes, or that have a handle. A call through any other value does nothing.
void makeCallsDirect(llvm::Module& module);

} // namespace metalloid::passes
